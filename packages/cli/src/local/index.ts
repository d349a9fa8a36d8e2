export * from './binaries.ts';
export { COMPONENTS, type Component, type Flags } from './components.ts';
export * from './control-plane.ts';
export * from './daemon.ts';
export { isLocked } from './lock.ts';
export * from './pki.ts';
export * from './programs.ts';
export * from './state.ts';
