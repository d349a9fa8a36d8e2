import { type Bytes, toUtf8 } from './bytes.ts';

export const MAX_INT64 = 2n ** 63n - 1n;
export const MIN_INT64 = -(2n ** 63n);
export const fitsInt64 = (value: bigint): boolean => value >= MIN_INT64 && value <= MAX_INT64;
export const clampToInt64 = (value: bigint): bigint =>
  fitsInt64(value) ? value : value < 0n ? MIN_INT64 : MAX_INT64;

/** More digits than any 64-bit number has. Converting very many would take long. */
const MAX_DIGITS = 70;

function integer(sign: string, prefix: string, digits: string): bigint {
  const magnitude = BigInt(prefix + (digits.replace(/^0+/, '').slice(0, MAX_DIGITS) || '0'));
  return sign === '-' ? -magnitude : magnitude;
}

/** An underscore may stand only between digits, or between a prefix such as `0x` and a digit. */
function withoutSeparators(text: string): string {
  if (!text.includes('_')) return text;
  return text.replace(
    /^[+-]?0x/i.test(text) ? /(?<=[\da-fx])_(?=[\da-f])/gi : /(?<=\d|^[+-]?0[ob])_(?=\d)/gi,
    '',
  );
}

/** Digits with an optional sign. The caller checks the range. */
export function parseInteger(text: string, radix: 8 | 10 = 10): bigint | undefined {
  const [, sign = '', digits] = (radix === 8 ? /^([+-]?)([0-7]+)$/ : /^([+-]?)(\d+)$/).exec(text) ?? [];
  return digits === undefined ? undefined : integer(sign, radix === 8 ? '0o' : '', digits);
}

/** An integer as Go source writes it: `0x1f`, `0b11`, `0o17`, `017`, `1_000`. The caller checks the range. */
export function parseIntegerLiteral(text: string): bigint | undefined {
  const [, sign = '', prefixed, octal, decimal] =
    /^([+-]?)(?:(0x[\da-f]+|0o[0-7]+|0b[01]+)|(0[0-7]*)|([1-9]\d*))$/i.exec(withoutSeparators(text)) ?? [];
  if (prefixed) return integer(sign, prefixed.slice(0, 2), prefixed.slice(2));
  if (octal) return integer(sign, '0o', octal);
  return decimal ? integer(sign, '', decimal) : undefined;
}

const DECIMAL_FLOAT = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const HEX_FLOAT = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i;

/** Undefined also for a number that is too large. */
export function parseFloat64(source: string): number | undefined {
  if (/^nan$/i.test(source)) return Number.NaN;
  if (/^[+-]?inf(inity)?$/i.test(source)) return source[0] === '-' ? -Infinity : Infinity;
  const text = withoutSeparators(source);
  const [, sign, whole, fraction = '', exponent] = HEX_FLOAT.exec(text) ?? [];
  let value = Number.NaN;
  if (DECIMAL_FLOAT.test(text)) value = Number(text);
  else if (exponent) value = Number(`0x${whole}${fraction}`) * 2 ** (Number(exponent) - 4 * fraction.length);
  if (!Number.isFinite(value)) return undefined;
  return sign === '-' ? -value : value;
}

const ESCAPE = /\\(?:([abfnrtv\\'"])|x([\da-fA-F]{2})|([0-3][0-7]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8}))?/g;
const CONTROLS: Readonly<Record<string, string>> = {
  ...{ a: '\x07', b: '\b', f: '\f', n: '\n' },
  ...{ r: '\r', t: '\t', v: '\v' },
};

/** The value of a string or character literal, quotes included. Undefined if an escape is wrong. */
export function unquote(literal: string): Bytes | undefined {
  const [mark, body] = [literal[0], toUtf8(literal.slice(1, -1))];
  if (mark === '`') return body.replaceAll('\r', '');
  let isValid = true;
  const value = body.replace(
    ESCAPE,
    (_, char?: string, hex?: string, octal?: string, short?: string, long?: string) => {
      if (char && (char === mark || !`'"`.includes(char))) return CONTROLS[char] ?? char;
      if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
      if (octal) return String.fromCharCode(Number.parseInt(octal, 8));
      const code = Number.parseInt(short ?? long ?? '', 16);
      if (code < 0xd800 || (code > 0xdfff && code <= 0x10ffff)) return toUtf8(String.fromCodePoint(code));
      isValid = false;
      return '';
    },
  );
  return isValid ? value : undefined;
}
