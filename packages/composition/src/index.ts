export * from './composer.ts';
export * from './contract.ts';
export * from './problems.ts';
