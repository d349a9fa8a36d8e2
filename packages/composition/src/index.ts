// What Leafward does about one composite, as pure functions. Start at decide.ts.

export * from './check-render.ts';
export { type Children, childrenToAdopt, classifyChildren } from './children.ts';
export * from './decide.ts';
export { isHandingOver } from './grace/clock.ts';
export * from './nesting.ts';
export type * from './observed.ts';
export type * from './plan.ts';
export * from './prepare.ts';
export { addsOrRemovesFields, authoredPartOf } from './prune/authorship.ts';
export { causeOfPrune, editedFields } from './prune/cause.ts';
export { type Edit, pendingEdit } from './prune/edit.ts';
export { type EditEffect, effectOf, type Nested, wantedKeysOf } from './prune/effect.ts';
export { withOwnSpec } from './prune/own-spec.ts';
export type { Prune, PruneCause } from './prune/prune.ts';
export { withoutPruneRecords } from './prune/records.ts';
export { type ComposeResult, composedReport } from './status.ts';
export * from './steps/forms.ts';
export type { ObservedStep } from './steps/run.ts';
export { composedManager, inScope, outOfScope, scopeProblem } from './writes.ts';
