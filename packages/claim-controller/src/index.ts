export { startClaimController } from './controller.ts';
export { decideFate, deletePolicyOf } from './delete-policy.ts';
