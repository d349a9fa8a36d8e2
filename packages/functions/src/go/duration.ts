import { toUtf8 } from './bytes.ts';
import { fitsInt64 } from './strconv.ts';

// Durations are nanoseconds.
export const MICROSECOND = 1000n;
export const MILLISECOND = 1000n * MICROSECOND;
export const SECOND = 1000n * MILLISECOND;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;

const MICRO = toUtf8('\u00b5s');
const UNITS = new Map([
  ...Object.entries({ ns: 1n, us: MICROSECOND, ms: MILLISECOND, s: SECOND, m: MINUTE, h: HOUR }),
  [MICRO, MICROSECOND],
  [toUtf8('\u03bcs'), MICROSECOND],
]);

/** Reads `1h30m` or `-1.5s`. */
export function parseDuration(text: string): bigint | undefined {
  const body = text.replace(/^[+-]/, '');
  if (body === '0') return 0n;
  const part = /(?=\.?\d)(\d{0,40})(?:\.(\d{0,18})\d*)?([^\d.]+)/y;
  let total = 0n;
  do {
    const [, whole = '', fraction = '', name = ''] = part.exec(body) ?? [];
    const unit = UNITS.get(name);
    if (!unit) return undefined;
    total +=
      BigInt(whole) * unit + BigInt(Math.trunc(Number(fraction) * (Number(unit) / 10 ** fraction.length)));
  } while (part.lastIndex < body.length);
  if (text[0] === '-') total = -total;
  return fitsInt64(total) ? total : undefined;
}

function inUnits(duration: bigint, unit: bigint): string {
  const fraction = String(unit + (duration % unit))
    .slice(1)
    .replace(/0+$/, '');
  return `${duration / unit}${fraction && '.'}${fraction}`;
}

export function formatDuration(duration: bigint): string {
  if (duration < 0n) return `-${formatDuration(-duration)}`;
  if (duration === 0n) return '0s';
  if (duration < MICROSECOND) return `${duration}ns`;
  if (duration < MILLISECOND) return inUnits(duration, MICROSECOND) + MICRO;
  if (duration < SECOND) return `${inUnits(duration, MILLISECOND)}ms`;
  const hours = duration < HOUR ? '' : `${duration / HOUR}h`;
  const minutes = duration < MINUTE ? '' : `${(duration % HOUR) / MINUTE}m`;
  return `${hours}${minutes}${inUnits(duration % MINUTE, SECOND)}s`;
}

/** To the nearest multiple, and away from zero where two are as near. */
export function roundTo(value: bigint, unit: bigint): bigint {
  if (unit <= 0n) return value;
  return value < 0n ? -roundTo(-value, unit) : ((value + unit / 2n) / unit) * unit;
}
