export * from './binaries.ts';
export type { Component, Flags } from './components.ts';
export * from './control-plane.ts';
export * from './daemon.ts';
export { isLocked } from './lock.ts';
export * from './pki.ts';
export * from './programs.ts';
export * from './state.ts';
