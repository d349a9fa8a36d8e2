export { startRetiredVersionController } from './retired-versions/controller.ts';
export { startRevisionController } from './revisions/controller.ts';
export { startRolloutController } from './rollouts/controller.ts';
export { startUnusedRevisionController } from './unused-revisions/controller.ts';
export { startXrdController } from './xrd/controller.ts';
