/** The value 0.`digits` times ten to the power of `point`. Zero has no digits. */
type Decimal = Readonly<{ digits: string; point: number }>;

function decimal(text: string, point: number): Decimal {
  let end = text.length;
  while (text[end - 1] === '0') end--;
  return { digits: text.slice(0, end), point: end === 0 ? 1 : point };
}

function shortest(value: number): Decimal {
  const [mantissa = '', exponent] = value.toExponential().split('e');
  return decimal(mantissa.replace('.', ''), Number(exponent) + 1);
}

function binaryParts(value: number): { mantissa: bigint; exponent: number } {
  const [bits = 0n] = new BigUint64Array(Float64Array.of(value).buffer);
  const [biased, fraction] = [Number(bits >> 52n), BigInt.asUintN(52, bits)];
  return { mantissa: biased ? fraction | (1n << 52n) : fraction, exponent: Math.max(biased, 1) - 1075 };
}

function exact(value: number): Decimal {
  const { mantissa, exponent } = binaryParts(value);
  const text = String(exponent < 0 ? mantissa * 5n ** BigInt(-exponent) : mantissa << BigInt(exponent));
  return decimal(text, text.length + Math.min(exponent, 0));
}

/** Go rounds a tie to the even digit, where `toFixed` rounds it up. */
function round({ digits, point }: Decimal, length: number): Decimal {
  if (length >= digits.length) return { digits, point };
  if (length < 0) return decimal('', 0);
  const [kept, rest] = [BigInt(digits.slice(0, length)), digits.slice(length)];
  const up = rest === '5' ? kept % 2n === 1n : rest > '5';
  const text = String(up ? kept + 1n : kept);
  return decimal(text, point + text.length - length);
}

const signedExponent = (exponent: number, width: number): string =>
  (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(width, '0');

const withFraction = (whole: string, fraction: string): string => (fraction ? `${whole}.${fraction}` : whole);

const scientific = ({ digits, point }: Decimal, places = 0): string =>
  `${withFraction(digits[0] ?? '0', digits.slice(1).padEnd(places, '0'))}e${signedExponent(point - 1, 2)}`;

function fixed({ digits, point }: Decimal, places = 0): string {
  if (point <= 0) return withFraction('0', ('0'.repeat(-point) + digits).padEnd(places, '0'));
  return withFraction(digits.slice(0, point).padEnd(point, '0'), digits.slice(point).padEnd(places, '0'));
}

function general(value: number, precision: number | undefined): string {
  const significant = precision === undefined ? undefined : Math.max(precision, 1);
  const number = significant === undefined ? shortest(value) : round(exact(value), significant);
  const exponent = number.point - 1;
  return exponent < -4 || exponent >= (significant ?? 6) ? scientific(number) : fixed(number);
}

function hexadecimal(value: number, precision: number | undefined): string {
  const parts = binaryParts(value);
  const bits = parts.mantissa.toString(2).length;
  let exponent = value === 0 ? 0 : parts.exponent + bits - 1;
  let mantissa = parts.mantissa << BigInt(53 - bits);
  if (precision !== undefined && precision < 13) {
    const dropped = BigInt(52 - 4 * precision);
    const odd = (mantissa >> dropped) & 1n;
    mantissa = ((mantissa + (1n << (dropped - 1n)) - 1n + odd) >> dropped) << dropped;
    if (mantissa >> 53n) [mantissa, exponent] = [mantissa >> 1n, exponent + 1];
  }
  const text = mantissa.toString(16);
  const fraction = decimal(text.slice(1), 0).digits.padEnd(precision ?? 0, '0');
  return `0x${withFraction(text.slice(0, 1), fraction)}p${signedExponent(exponent, 2)}`;
}

export type FloatStyle = 'b' | 'e' | 'f' | 'g' | 'x';

/** `strconv.FormatFloat` of the magnitude. Without a precision, the fewest digits that identify the value. */
export function formatMagnitude(signed: number, style: FloatStyle, precision?: number): string {
  const value = Math.abs(signed);
  switch (style) {
    case 'b': {
      const { mantissa, exponent } = binaryParts(value);
      return `${mantissa}p${signedExponent(exponent, 1)}`;
    }
    case 'e':
      return scientific(
        precision === undefined ? shortest(value) : round(exact(value), precision + 1),
        precision,
      );
    case 'f': {
      if (precision === undefined) return fixed(shortest(value));
      const number = exact(value);
      return fixed(round(number, number.point + precision), precision);
    }
    case 'g':
      return general(value, precision);
    case 'x':
      return hexadecimal(value, precision);
  }
}

export const isNegative = (value: number): boolean => value < 0 || Object.is(value, -0);
