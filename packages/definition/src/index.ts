export * from './companions.ts';
export * from './crds.ts';
export * from './xrd-problems.ts';

/** The reason of an XRD's conditions while it moves to or from Crossplane. */
export const STANDBY_REASON = 'Standby';
