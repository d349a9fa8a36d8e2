import { isRecord } from '@leafward/model';
import { bufferOf, encode, STRAY_BASE, STRAY_BYTE } from './bytes.ts';
import { type FloatStyle, formatMagnitude, isNegative } from './float.ts';
import { goTypeOf, sortedEntries } from './types.ts';
import { isPrintable } from './unicode.ts';

/** One `%…` of a format. */
export type Directive = Readonly<{
  verb: string;
  flags: string;
  width?: number;
  precision?: number;
  /** `%#v` */
  goSyntax?: boolean;
  /** `%+v` */
  fieldNames?: boolean;
}>;

/** A value of a Go type that JSON does not have. */
export abstract class Formattable {
  abstract readonly type: string;
  /** Set if it can give the width or precision for a `*`. */
  abstract readonly integer: bigint | undefined;
  /** Undefined if the verb does not fit. */
  abstract format(directive: Directive): string | undefined;
}

const typeOf = (value: unknown) => (value instanceof Formattable ? value.type : goTypeOf(value));

const has = (directive: Directive, flag: string): boolean => directive.flags.includes(flag);
const padsWithZeros = (directive: Directive): boolean => has(directive, '0') && !has(directive, '-');

function pad(text: string, directive: Directive, fill = padsWithZeros(directive) ? '0' : ' '): string {
  if (!directive.width) return text;
  const padding = fill.repeat(Math.max(directive.width - [...text].length, 0));
  return has(directive, '-') ? text + padding : padding + text;
}

function signOf(negative: boolean, directive: Directive): string {
  if (negative) return '-';
  return ['+', ' '].find((flag) => has(directive, flag)) ?? '';
}

const ESCAPES = new Map([...'\x07\b\f\n\r\t\v\\'].map((char, index) => [char, `\\${'abfnrtv\\'[index]}`]));

export function quote(text: string, mark = '"', asciiOnly = false): string {
  const escaped = text.replace(/[^ -~]|["'\\]/gu, (char) => {
    const code = char.codePointAt(0) ?? 0;
    const known = char === mark ? `\\${mark}` : ESCAPES.get(char);
    if (known) return known;
    if (STRAY_BYTE.test(char)) return `\\x${(code - STRAY_BASE).toString(16)}`;
    if (isPrintable(char) && (code < 0x80 || !asciiOnly)) return char;
    const [letter, length] = code < 0x80 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
    return `\\${letter}${code.toString(16).padStart(length, '0')}`;
  });
  return mark + escaped + mark;
}

function formatString(text: string, directive: Directive): string | undefined {
  const { verb, precision } = directive;
  if (verb === 'x' || verb === 'X') {
    const prefix = has(directive, '#') && text && precision !== 0 ? '0x' : '';
    const bytes = bufferOf(encode(text)).subarray(0, precision).toString('hex').match(/../g) ?? [];
    const hex = prefix + bytes.join(has(directive, ' ') ? ` ${prefix}` : '');
    return pad(verb === 'X' ? hex.toUpperCase() : hex, directive);
  }
  const cut = precision === undefined ? text : [...text].slice(0, precision).join('');
  if (verb === 'q' || directive.goSyntax) {
    const raw = has(directive, '#') && !/[`\ufeff\p{Cs}]|(?![\t\x80-\x9f])\p{Cc}/u.test(cut);
    return pad(raw ? `\`${cut}\`` : quote(cut, '"', has(directive, '+')), directive);
  }
  return verb === 's' || verb === 'v' ? pad(cut, directive) : undefined;
}

const RADIX: Readonly<Record<string, number>> = { v: 10, d: 10, b: 2, o: 8, O: 8, x: 16, X: 16 };

function formatInteger(value: bigint, directive: Directive): string | undefined {
  const { verb, width = 0, precision } = directive;
  const radix = RADIX[verb];
  if (!radix) return formatCharacter(value, directive);
  if (precision === 0 && value === 0n) return ' '.repeat(width);
  const sign = signOf(value < 0n, directive);
  const length = precision ?? (padsWithZeros(directive) ? width - sign.length : 0);
  let digits = (value < 0n ? -value : value).toString(radix).padStart(length, '0');
  if (has(directive, '#') && radix === 8) digits = digits.replace(/^0?/, '0');
  else if (has(directive, '#') && radix !== 10) digits = (radix === 2 ? '0b' : '0x') + digits;
  if (verb === 'O') digits = `0o${digits}`;
  return pad(sign + (verb === 'X' ? digits.toUpperCase() : digits), directive, ' ');
}

function formatCharacter(value: bigint, directive: Directive): string | undefined {
  const valid = value >= 0n && value <= 0x10ffffn && (value < 0xd800n || value > 0xdfffn);
  const char = valid ? String.fromCodePoint(Number(value)) : '\ufffd';
  if (directive.verb === 'c') return pad(char, directive);
  if (directive.verb === 'q') return pad(quote(char, "'", has(directive, '+')), directive);
  if (directive.verb !== 'U') return undefined;
  const code = BigInt.asUintN(64, value).toString(16).toUpperCase();
  const shown = has(directive, '#') && valid && isPrintable(char) ? ` '${char}'` : '';
  return pad(`U+${code.padStart(Math.max(directive.precision ?? 0, 4), '0')}${shown}`, directive, ' ');
}

const FLOAT_STYLE: Readonly<Record<string, FloatStyle>> = {
  ...{ v: 'g', b: 'b', e: 'e', f: 'f', g: 'g', x: 'x' },
  ...{ E: 'e', F: 'f', G: 'g', X: 'x' },
};

function formatFloat(value: number, directive: Directive): string | undefined {
  const { verb, width = 0 } = directive;
  const style = FLOAT_STYLE[verb];
  if (!style) return undefined;
  if (!Number.isFinite(value)) return pad(nonFinite(value, directive), directive, ' ');
  const precision = directive.precision ?? (style === 'e' || style === 'f' ? 6 : undefined);
  let digits = formatMagnitude(value, style, precision);
  if (has(directive, '#') && style !== 'b') {
    digits = keepPoint(digits, style === 'g' || verb === 'x' ? (precision ?? 6) : 0);
  }
  const sign = signOf(isNegative(value), directive);
  if (padsWithZeros(directive)) digits = digits.padStart(width - sign.length, '0');
  return pad(sign + (verb === verb.toUpperCase() ? digits.toUpperCase() : digits), directive);
}

function nonFinite(value: number, directive: Directive): string {
  const sign = signOf(value < 0, directive);
  return Number.isNaN(value) ? `${sign}NaN` : `${sign || '+'}Inf`;
}

/** The `#` flag: always a decimal point, and trailing zeros up to this many significant digits. */
function keepPoint(text: string, significant: number): string {
  const split = text.search(text.startsWith('0x') ? /p/ : /e|$/);
  const mantissa = text.slice(0, split);
  const count = mantissa === '0' ? 1 : mantissa.replace('.', '').replace(/^0+/, '').length;
  const zeros = '0'.repeat(Math.max(significant - count, 0));
  return mantissa + (mantissa.includes('.') ? '' : '.') + zeros + text.slice(split);
}

function formatItem(value: unknown, directive: Directive): string {
  if (value !== null) return formatValue(value, directive);
  return directive.goSyntax ? 'interface {}(nil)' : '<nil>';
}

function formatCollection(value: object, directive: Directive): string {
  const items = Array.isArray(value)
    ? value.map((item) => formatItem(item, directive))
    : sortedEntries(value).map((entry) => entry.map((part) => formatItem(part, directive)).join(':'));
  if (directive.goSyntax) return `${goTypeOf(value)}{${items.join(', ')}}`;
  return `${isRecord(value) ? 'map' : ''}[${items.join(' ')}]`;
}

/** Undefined if the verb does not fit. */
export function tryFormat(value: unknown, directive: Directive): string | undefined {
  const { verb } = directive;
  if (value === null) return verb === 'v' || verb === 'T' ? pad('<nil>', directive) : undefined;
  if (verb === 'T') return formatString(typeOf(value), { ...directive, verb: 's' });
  if (value instanceof Formattable) return value.format(directive);
  if (verb === 'p' || verb === 'w') return undefined;
  switch (typeof value) {
    case 'string':
      return formatString(value, directive);
    case 'bigint':
      return formatInteger(value, directive);
    case 'number':
      return formatFloat(value, directive);
    case 'object':
      return formatCollection(value, directive);
    default:
      return verb === 't' || verb === 'v' ? pad(String(value), directive) : undefined;
  }
}

/** A verb that does not fit its value gives Go's complaint as text, such as `%!d(float64=3)`. */
export const formatValue = (value: unknown, directive: Directive): string =>
  tryFormat(value, directive) ?? `%!${directive.verb}(${withType(value, { ...directive, verb: 'v' })})`;

const PLAIN: Directive = { verb: 'v', flags: '' };

export const withType = (value: unknown, directive = PLAIN): string =>
  value === null ? '<nil>' : `${typeOf(value)}=${formatValue(value, directive)}`;

/** `%v` */
export const goText = (value: unknown): string =>
  typeof value === 'string' ? value : formatValue(value, PLAIN);
