export * from './companions.ts';
export * from './crds.ts';
export * from './xrd-problems.ts';
export * from './xrd-status.ts';
