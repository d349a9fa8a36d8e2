import { isRecord } from '@leafward/model';
import { Fault } from '../fault.ts';
import { mapLeaves } from '../values.ts';

// Go tells an int64 from a float64, and it shows in formatted text. While a value passes through
// transforms, a bigint stands for the first and a number for the second.

const isInt64 = (value: unknown): value is number =>
  typeof value === 'number' && Number.isInteger(value) && Math.abs(value) < 2 ** 63;

/** As Kubernetes' JSON decoder types them. */
export const withIntegers = (value: unknown): unknown =>
  mapLeaves(value, (leaf) => (isInt64(leaf) ? BigInt(leaf) : leaf));

/** A copy that is plain JSON again. */
export const withoutIntegers = (value: unknown): unknown =>
  mapLeaves(value, (leaf) => (typeof leaf === 'bigint' ? Number(leaf) : finite(leaf)));

function finite(leaf: unknown): unknown {
  if (typeof leaf === 'number' && !Number.isFinite(leaf))
    throw new Fault('the result is not a finite number');
  return leaf;
}

export function goTypeOf(value: unknown): string {
  if (value === null) return '<nil>';
  if (Array.isArray(value)) return '[]interface {}';
  if (isRecord(value)) return 'map[string]interface {}';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'bool';
  return typeof value === 'bigint' ? 'int64' : 'float64';
}

/** Go orders keys by their UTF-8 bytes. */
export const sortedEntries = (object: object): [string, unknown][] =>
  Object.entries(object).sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));

/** As `json.Marshal` writes it: keys sorted, and the characters that matter in HTML escaped. */
export function goJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(goJson).join(',')}]`;
  if (isRecord(value)) {
    const fields = sortedEntries(value).map(([key, item]) => `${goJson(key)}:${goJson(item)}`);
    return `{${fields.join(',')}}`;
  }
  if (typeof value === 'bigint') return String(value);
  return JSON.stringify(finite(value)).replace(
    /[<>&\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
