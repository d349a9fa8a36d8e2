export type { CompositeOptions } from './context.ts';
export { startCompositeController } from './controller.ts';
export { composedManager } from './write-targets.ts';
