export * from '@leafward/programs';
export * from './binaries.ts';
export type { Component, Flags } from './components.ts';
export * from './control-plane.ts';
export * from './pki.ts';
export * from './state.ts';
