export type { Mount, Process } from './arguments.ts';
export { ADDRESS } from './network.ts';
export * from './sandbox.ts';
export * from './tools.ts';
