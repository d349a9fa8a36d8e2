export { KUBECTL_SCHEMA } from './kubectl-schema.ts';
export * from './read.ts';
export * from './write.ts';
