export type { CompositeOptions } from './context.ts';
export { startCompositeController } from './controller.ts';
