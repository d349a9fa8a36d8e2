export * from './fate.ts';
export * from './kinds.ts';
export { declaredCycle } from './order/declared.ts';
export * from './order/edge.ts';
export * from './order/order.ts';
export { endsOf, indexUsages, type UsageIndex } from './order/usages.ts';
export * from './tree.ts';
export * from './wave.ts';
