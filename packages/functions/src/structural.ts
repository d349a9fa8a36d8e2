import {
  dig,
  digArray,
  digRecord,
  digString,
  isRecord,
  type JsonObject,
  type Manifest,
  versionOf,
} from '@leafward/model';
import { put } from './values.ts';

type Path = readonly (string | number)[];

const TYPE_AND_METADATA = ['apiVersion', 'kind', 'metadata'];

/** Undefined if the CRD does not serve that version. */
export function servedSchema(
  crd: Manifest | undefined,
  kind: Pick<Manifest, 'apiVersion'>,
): JsonObject | undefined {
  const version = digArray(crd, 'spec', 'versions').find((it) => digString(it, 'name') === versionOf(kind));
  return dig(version, 'served') ? digRecord(version, 'schema', 'openAPIV3Schema') : undefined;
}

/** The schema of an object's field: `open` if the field is kept unchecked, undefined if it is unknown. */
export function fieldSchema(
  schema: JsonObject,
  field: string,
  isRoot: boolean,
): JsonObject | 'open' | undefined {
  if ((isRoot || schema['x-kubernetes-embedded-resource']) && TYPE_AND_METADATA.includes(field))
    return 'open';
  const declared = digRecord(schema, 'properties', field) ?? digRecord(schema, 'additionalProperties');
  return (
    declared ??
    (schema['x-kubernetes-preserve-unknown-fields'] || schema.additionalProperties ? 'open' : undefined)
  );
}

/** An object as the API server would store it: with defaults, and without unknown fields and nulls. */
export function asStored(object: Manifest, schema: JsonObject): { stored: Manifest; unknown: Path[] } {
  const unknown: Path[] = [];
  const store = (value: unknown, here: JsonObject | undefined, path: Path): unknown => {
    if (!here) return value;
    if (Array.isArray(value))
      return value.map((item, index) => store(item, digRecord(here, 'items'), [...path, index]));
    if (!isRecord(value) || (here.type && here.type !== 'object')) return value;
    const stored: JsonObject = {};
    for (const field of new Set([
      ...Object.keys(value),
      ...Object.keys(digRecord(here, 'properties') ?? {}),
    ])) {
      const inner = fieldSchema(here, field, path.length === 0);
      const given = dig(value, field);
      if (!inner) unknown.push([...path, field]);
      const kept = inner === 'open' || (given === null && inner?.nullable);
      const item =
        kept || !inner ? given : store(given ?? inner.default ?? undefined, inner, [...path, field]);
      if (inner && item !== undefined) put(stored, field, item);
    }
    return stored;
  };
  return { stored: store(object, schema, []) as Manifest, unknown };
}
