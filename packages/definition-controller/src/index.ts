export { startRevisionController } from './revision-controller.ts';
export { startXrdController } from './xrd-controller.ts';
