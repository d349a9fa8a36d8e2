import { FINALIZER, hasFinalizer } from './finalizers.ts';
import { dig, digArray, digRecord, digString, type JsonObject } from './json.ts';
import type { Manifest, ObjectRef } from './object.ts';

/** How the name begins under which a pipeline's resources are applied. It is Crossplane's. */
export const COMPOSED_MANAGER = 'apiextensions.crossplane.io/composed/';

/** Where a composite keeps Crossplane's own fields: in `spec` for legacy ones, in `spec.crossplane` for v2. */
export function machineryOf(composite: Manifest): JsonObject {
  const spec = digRecord(composite, 'spec') ?? {};
  // A legacy composite may have a user's field called `crossplane`.
  const isLegacy = !composite.metadata.namespace && ('claimRef' in spec || 'resourceRefs' in spec);
  return (isLegacy ? undefined : digRecord(spec, 'crossplane')) ?? spec;
}

export function parseRef(value: unknown, defaultNamespace?: string): ObjectRef | undefined {
  const apiVersion = digString(value, 'apiVersion');
  const kind = digString(value, 'kind');
  const name = digString(value, 'name');
  if (!apiVersion || !kind || !name) return undefined;
  const namespace = defaultNamespace ?? digString(value, 'namespace');
  return namespace ? { apiVersion, kind, name, namespace } : { apiVersion, kind, name };
}

/** What a composite has composed, or is about to. A namespaced composite reaches only its own namespace. */
export const inventoryOf = (composite: Manifest): ObjectRef[] =>
  digArray(machineryOf(composite), 'resourceRefs').flatMap(
    (entry) => parseRef(entry, composite.metadata.namespace) ?? [],
  );

export const claimRefOf = (composite: Manifest): ObjectRef | undefined =>
  parseRef(digRecord(composite, 'spec', 'claimRef'));

export const compositeRefOf = (claim: Manifest): ObjectRef | undefined =>
  parseRef(digRecord(claim, 'spec', 'resourceRef'));

export const isClaim = (object: Manifest): boolean =>
  hasFinalizer(object, FINALIZER.claim) || dig(object, 'spec', 'compositeDeletePolicy') !== undefined;

export function isComposite(object: Manifest): boolean {
  if (isClaim(object)) return false;
  const machinery = machineryOf(object);
  return (
    hasFinalizer(object, FINALIZER.composite) ||
    ['resourceRefs', 'compositionRef', 'compositionUpdatePolicy'].some((field) => field in machinery)
  );
}
