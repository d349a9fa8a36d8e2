export { indentContinuationLines } from './continuation-lines.ts';
export { KUBECTL_SCHEMA } from './kubectl-schema.ts';
export * from './read.ts';
export * from './write.ts';
