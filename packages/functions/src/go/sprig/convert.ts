import type { Bytes } from '../bytes.ts';
import { fitsInt64, MIN_INT64, parseFloat64, parseIntegerLiteral } from '../strconv.ts';
import { spendOnItems } from '../template/budget.ts';
import { show } from '../template/print.ts';
import type { Parameter } from '../template/signature.ts';
import { Duration } from '../template/times.ts';
import { bytesIn, Integer, isAbsent, List, type Value } from '../template/values.ts';

// Sprig converts whatever it is given, and takes what it cannot convert for zero.

function toInt64(value: Value): bigint {
  if (value instanceof Integer) return value instanceof Duration ? 0n : BigInt.asIntN(64, value.value);
  if (typeof value === 'number') return Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : MIN_INT64;
  if (typeof value !== 'string') return value === true ? 1n : 0n;
  const parsed = parseIntegerLiteral(value.replace(/\.0+$/, ''));
  return parsed !== undefined && fitsInt64(parsed) ? parsed : 0n;
}

function toFloat64(value: Value): number {
  if (typeof value === 'number') return value;
  if (typeof value === 'string') return parseFloat64(value) ?? 0;
  return Number(value instanceof Integer && value.kind === 'uint64' ? value.value : toInt64(value));
}

export const toBytes = (value: Value): Bytes => bytesIn(value) ?? show(value);

/** A value that is no list counts as a list of one. Nils are left out. */
export function toStrings(value: Value): Bytes[] {
  const items = value instanceof List ? value.items : [value];
  spendOnItems(items.length);
  return items.filter((item) => !isAbsent(item)).map(toBytes);
}

export const AS_INT64: Parameter<bigint> = { take: toInt64 };
export const AS_FLOAT64: Parameter<number> = { take: toFloat64 };
