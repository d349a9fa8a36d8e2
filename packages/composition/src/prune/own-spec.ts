import { asStored, put } from '@leafward/functions';
import {
  dig,
  digRecord,
  filterEntries,
  isRecord,
  type JsonObject,
  type Manifest,
  sameJson,
  versionOf,
} from '@leafward/model';
import type { Definition } from '@leafward/model/api';

// A composite's "own spec" is the part that its XRD defines. The choice of Composition is left out: a move to
// another revision says which Composition is wanted, not that what the old one made may go.

const LEGACY_MACHINERY = new Set([
  'claimRef',
  'compositionRef',
  'compositionRevisionRef',
  'compositionRevisionSelector',
  'compositionSelector',
  'compositionUpdatePolicy',
  'environmentConfigRefs',
  'publishConnectionDetailsTo',
  'resourceRefs',
  'writeConnectionSecretToRef',
]);

const isMachinery = ({ spec }: Definition, field: string): boolean =>
  spec.scope === 'LegacyCluster' ? LEGACY_MACHINERY.has(field) : field === 'crossplane';

export const ownSpecOf = (definition: Definition, composite: Manifest): JsonObject =>
  filterEntries(digRecord(composite, 'spec'), (field) => !isMachinery(definition, field));

/** The composite as the API server would serve it today, if it had been stored with this spec. */
export function withOwnSpec(definition: Definition, composite: Manifest, ownSpec: JsonObject): Manifest {
  const version = definition.spec.versions.find(({ name }) => name === versionOf(composite));
  const spec = digRecord(version?.schema?.openAPIV3Schema, 'properties', 'spec') ?? {};
  const { stored } = asStored({ ...composite, spec: ownSpec }, { properties: { spec } });
  const machinery = filterEntries(digRecord(composite, 'spec'), (field) => isMachinery(definition, field));
  return { ...composite, spec: { ...ownSpecOf(definition, stored), ...machinery } };
}

/** One field that differs. A side is absent where the field is. A list counts as one value. */
export type FieldChange = Readonly<{ path: readonly string[]; before?: unknown; after?: unknown }>;

export function changesBetween(before: unknown, after: unknown, path: readonly string[] = []): FieldChange[] {
  if (sameJson(before, after)) return [];
  if (!isRecord(before) || !isRecord(after)) return [{ path, before, after }];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((field) =>
    changesBetween(dig(before, field), dig(after, field), [...path, field]),
  );
}

function withValue(object: JsonObject, [field, ...rest]: readonly string[], value: unknown): JsonObject {
  if (field === undefined) return object;
  const copy = { ...object };
  const inner = rest.length > 0 ? withValue(digRecord(object, field) ?? {}, rest, value) : value;
  if (inner === undefined) delete copy[field];
  else put(copy, field, inner);
  return copy;
}

export const withChanges = (spec: JsonObject, changes: readonly FieldChange[]): JsonObject =>
  changes.reduce((result, { path, after }) => withValue(result, path, after), spec);

export const withoutChanges = (spec: JsonObject, changes: readonly FieldChange[]): JsonObject =>
  changes.reduceRight((result, { path, before }) => withValue(result, path, before), spec);
