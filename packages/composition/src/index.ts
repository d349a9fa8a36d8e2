export * from './prune/edit.ts';
export * from './prune/effect.ts';
export { withOwnSpec } from './prune/own-spec.ts';
export * from './prune/prune.ts';
export { withoutPruneRecords } from './prune/records.ts';
