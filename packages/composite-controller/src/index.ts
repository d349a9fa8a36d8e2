export { composedManager } from './act/write.ts';
export type { CompositeOptions } from './context.ts';
export { startCompositeController } from './controller.ts';
