import { type FieldSet, satisfies } from '@leafward/core';
import { dig, filterEntries, isRecord, type JsonObject, type Manifest } from '@leafward/model';

// What a write does where the API server cannot be asked. It knows no defaults, and no admission.

/** The part of an object that a write sets. */
export function contentOf({ status, metadata, ...rest }: Manifest): Manifest {
  const { name, namespace, generateName, labels, annotations, finalizers, ownerReferences } = metadata;
  const fields = { name, namespace, generateName, labels, annotations, finalizers, ownerReferences };
  const stated = filterEntries<unknown>(fields, (_, value) => value !== undefined);
  return { ...rest, metadata: { ...stated, name } };
}

/** The fields that a manifest sets, in the form of `managedFields`. */
export const fieldSetOf = (value: unknown): FieldSet =>
  isRecord(value)
    ? Object.fromEntries(Object.entries(value).map(([field, item]) => [`f:${field}`, fieldSetOf(item)]))
    : {};

/** `live` with what is wanted, and without what the writer `owned` and wants no more. */
export function applied(live: unknown, wanted: unknown, owned: FieldSet | undefined): unknown {
  // The items of a list that is as wanted keep their defaults.
  if (Array.isArray(wanted)) return Array.isArray(live) && satisfies(live, wanted) ? live : wanted;
  const ownsParts = Object.keys(owned ?? {}).some((member) => member.startsWith('f:'));
  if (wanted === undefined && !owned) return live;
  if (!isRecord(wanted) && !(wanted === undefined && ownsParts)) return wanted ?? undefined;
  const fields = Object.keys({ ...(isRecord(live) && live), ...wanted }).map(
    (field) => [field, applied(dig(live, field), dig(wanted, field), owned?.[`f:${field}`])] as const,
  );
  const kept: JsonObject = Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  return wanted || Object.keys(kept).length > 0 ? kept : undefined;
}
