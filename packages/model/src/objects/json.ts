import { createHash } from 'node:crypto';

export type JsonObject = Record<string, unknown>;

export const isRecord = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function dig(value: unknown, ...path: readonly string[]): unknown {
  let current = value;
  for (const field of path) {
    if (!isRecord(current) || !Object.hasOwn(current, field)) return undefined;
    current = current[field];
  }
  return current;
}

/** Kubernetes does not tell an empty string from an absent one, so neither does this. */
export function digString(value: unknown, ...path: readonly string[]): string | undefined {
  const found = dig(value, ...path);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

export function digRecord(value: unknown, ...path: readonly string[]): JsonObject | undefined {
  const found = dig(value, ...path);
  return isRecord(found) ? found : undefined;
}

export function digArray(value: unknown, ...path: readonly string[]): readonly unknown[] {
  const found = dig(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** Equal once serialised: key order and undefined fields make no difference. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameJson(item, b[i]));
  }
  if (!isRecord(a) || !isRecord(b)) return false;
  for (const field in a) if (!sameJson(a[field], dig(b, field))) return false;
  for (const field in b) if (b[field] !== undefined && !Object.hasOwn(a, field)) return false;
  return true;
}

export function filterEntries<T>(
  record: Readonly<Record<string, T>> | undefined,
  keep: (key: string, value: T) => boolean,
): Record<string, T> {
  return Object.fromEntries(Object.entries(record ?? {}).filter(([key, value]) => keep(key, value)));
}

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Undefined if the text is not JSON. The parser's own error would quote the text, which may hold a secret. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
