export * from './composer.ts';
export * from './contract.ts';
export { Fault, fieldName } from './fault.ts';
export { parseFieldPath, type Segment } from './field-path.ts';
export type * from './functions/api.ts';
export type { FunctionCall, FunctionOptions } from './functions/registry.ts';
export * from './problems.ts';
export { compileRegexp } from './regexp.ts';
export { overlay } from './values.ts';
