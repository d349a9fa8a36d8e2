export * from './admission.ts';
export * from './claim-anchor.ts';
export * from './composition.ts';
export * from './custom-kind.ts';
export * from './definition.ts';
export * from './fields.ts';
export * from './settings.ts';
export * from './xrd.ts';
