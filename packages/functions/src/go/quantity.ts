import { MAX_INT64 } from './strconv.ts';

const QUANTITY = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|[eE]([+-]?\d{1,3})|([numkMGTPE]))?$/;
const DECIMAL_SUFFIXES = 'num kMGTPE';
const BINARY_SUFFIXES = ' KMGTPE';
const MAX_LENGTH = 100;
const NANO = -9;

/**
 * A Kubernetes quantity such as `500m` or `1.5Gi`, or undefined if the text is none. Kubernetes keeps an
 * integer and a power of ten, and multiplies them as floats. So does this, to be off by the same last digit.
 */
export function parseQuantity(text: string): number | undefined {
  const match = text.length > 0 && text.length <= MAX_LENGTH ? QUANTITY.exec(text) : null;
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', binary, exponent, suffix = ' '] = match;
  const power = exponent ? Number(exponent) : 3 * DECIMAL_SUFFIXES.indexOf(suffix) + NANO;
  const shift = 10 * BINARY_SUFFIXES.indexOf(binary ?? ' ');
  let value = BigInt(whole + fraction) << BigInt(shift);
  let scale = power - fraction.length;

  const digits = Math.max(whole.replace(/^0+/, '').length, 1) + fraction.length;
  const fitsInt64 = binary ? !fraction && digits + 0.3 * shift <= 14 : digits <= 18 && scale >= NANO;
  if (!fitsInt64 && whole + fraction === '') return undefined;
  if (!fitsInt64 && value !== 0n) {
    // Anything finer than a billionth is rounded up.
    const factor = 10n ** BigInt(Math.abs(scale - NANO));
    value = scale >= NANO ? value * factor : (value + factor - 1n) / factor;
    scale = NANO;
    if (binary && value > MAX_INT64 * 10n ** 9n) [value, scale] = [MAX_INT64, 0];
  }
  const result = value === 0n ? 0 : Number(sign === '-' ? -value : value) * Number(`1e${scale}`);
  return Number.isFinite(result) ? result : undefined;
}
