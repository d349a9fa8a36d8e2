export { startClaimController } from './controller.ts';
