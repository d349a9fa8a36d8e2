export * from './cache.ts';
export * from './daemon.ts';
export * from './lock.ts';
export * from './programs.ts';
export type { Download } from './releases.ts';
