import type { Manifest } from './object.ts';

export const FINALIZER = {
  claim: 'finalizer.apiextensions.crossplane.io',
  composite: 'composite.apiextensions.crossplane.io',
  defined: 'defined.apiextensions.crossplane.io',
  offered: 'offered.apiextensions.crossplane.io',
  usage: 'usage.apiextensions.crossplane.io',
  managed: 'finalizer.managedresource.crossplane.io',
  anchor: 'leafward.dev/anchor',
  package: 'leafward.dev/package',
  /** On the subject of a DeletionGuard. */
  guard: 'leafward.dev/deletion-guard',
  /** On the guard itself. */
  guarding: 'leafward.dev/guarding',
  /** Keeps a DeletionRecord until it has been moved out of a namespace that is going. */
  record: 'leafward.dev/record',
  foreground: 'foregroundDeletion',
  orphan: 'orphan',
} as const;

export const finalizersOf = (object: Manifest): readonly string[] => object.metadata.finalizers ?? [];

export const hasFinalizer = (object: Manifest, finalizer: string): boolean =>
  finalizersOf(object).includes(finalizer);

/** What must go before the holder of `own` may run delete logic. `foregroundDeletion` is waiting for it. */
export const externalFinalizers = (object: Manifest, own: string): string[] =>
  finalizersOf(object).filter((finalizer) => finalizer !== own && finalizer !== FINALIZER.foreground);
