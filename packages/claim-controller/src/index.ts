export { startClaimController } from './controller.ts';
export { decideFate, deletePolicyOf } from './delete-policy.ts';
export { inheritedFrom } from './sync-spec.ts';
