import { dig, isRecord, type JsonObject, sameJson } from '@leafward/model';

/** RFC 7386. It copies only what it changes, so cached objects stay as they are. */
export function merged<Target>(target: Target, patch: unknown): Target;
export function merged(target: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  const result = new Map(Object.entries(isRecord(target) ? target : {}));
  for (const [field, value] of Object.entries(patch)) {
    if (value === null) result.delete(field);
    else if (value !== undefined) result.set(field, merged(result.get(field), value));
  }
  return Object.fromEntries(result);
}

/** The merge patch that turns one object into the other. */
export function mergePatchBetween(from: unknown, to: JsonObject): JsonObject {
  const dropped = Object.keys(isRecord(from) ? from : {}).filter((field) => to[field] === undefined);
  const changed = Object.entries(to).filter(([field, value]) => !sameJson(dig(from, field), value));
  return Object.fromEntries([
    ...dropped.map((field) => [field, null]),
    ...changed.map(([field, value]) => [
      field,
      isRecord(value) ? mergePatchBetween(dig(from, field), value) : value,
    ]),
  ]);
}
