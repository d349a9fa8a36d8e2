import { isRecord, type JsonObject } from '@leafward/model';

/** Assigns an own field, even one named `__proto__`, which JSON may hold. */
export function put(object: JsonObject, field: string, value: unknown): void {
  if (field !== '__proto__') object[field] = value;
  else Object.defineProperty(object, field, { value, enumerable: true, writable: true, configurable: true });
}

export function mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  if (!isRecord(value)) return change(value);
  const copy: JsonObject = {};
  for (const field of Object.keys(value)) put(copy, field, mapLeaves(value[field], change));
  return copy;
}

export const copyOf = <T>(value: T): T => mapLeaves(value, (leaf) => leaf) as T;

/** Objects merge field by field. Anything else in `over` replaces what is in `base`. */
export function overlay(base: JsonObject, over: JsonObject): JsonObject {
  const merged = { ...base };
  for (const [field, value] of Object.entries(over)) {
    const old = Object.hasOwn(base, field) ? base[field] : undefined;
    put(merged, field, isRecord(old) && isRecord(value) ? overlay(old, value) : value);
  }
  return merged;
}

/** For messages: `a string`, `an array`. */
export function describeType(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'an array';
  if (typeof value === 'object') return 'an object';
  return typeof value === 'bigint' ? 'a number' : `a ${typeof value}`;
}

export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** About the length of its JSON. It stops counting behind the limit, since values may be shared many times over. */
export function sizeOf(value: unknown, limit: number): number {
  if (typeof value !== 'object' || value === null) return String(value).length + 1;
  let size = 2;
  for (const [key, item] of Object.entries(value)) {
    if (size > limit) break;
    size += (Array.isArray(value) ? 0 : key.length + 3) + sizeOf(item, limit - size);
  }
  return size;
}
