import { encodeBase64 } from '../base64.ts';
import { type Bytes, decode, encode, isValidUtf8, toText } from '../bytes.ts';
import { Unsupported } from '../unsupported.ts';
import { joinWithinLimit, spend, spendOnItems } from './budget.ts';
import { show } from './print.ts';
import { Duration, Time } from './times.ts';
import { Dict, Fields, Integer, isAbsent, List, NamedString, Struct, type Value } from './values.ts';
import { OLD_BOOLEANS, resolvePlain } from './yaml-scalars.ts';

// `toYaml`, byte for byte as go-yaml v3 writes it. Its text ends up in ConfigMaps and in checksums, where any other
// quoting, indentation or order of keys would be a change to a live resource.

const INDENT = 4;
const MAX_SIMPLE_KEY = 128;

export const writeYaml = (value: Value): Bytes => `${node(value, INDENT, 0)}\n`;

const margin = (column: number) => `\n${' '.repeat(column)}`;
const isBlock = (value: Value) =>
  (value instanceof List && value.items.length > 0) || (value instanceof Dict && value.entries.size > 0);

/** Its first line is not indented. A collection's other lines begin at `column`, and a text's at `textColumn`. */
function node(given: Value, textColumn: number, column = textColumn): Bytes {
  spend(3);
  const value = marshalled(given);
  if (value instanceof List) {
    const items = value.items.map((item) => `- ${node(item, column + 2)}`);
    return joinWithinLimit(items, margin(column)) || '[]';
  }
  if (value instanceof Dict) {
    const entries =
      value instanceof Fields ? value.ordered() : value.ordered().sort(([a], [b]) => compareKeys(a, b));
    return (
      joinWithinLimit(
        entries.map(([key, item]) => entry(key, item, column)),
        margin(column),
      ) || '{}'
    );
  }
  return typeof value === 'string' ? text(value, textColumn) : scalar(value);
}

function marshalled(value: Value): Value {
  if (value instanceof NamedString) return value.value;
  if (value instanceof Duration) return value.text();
  return value instanceof Struct && value.type !== 'time.Time' ? value.marshal('yaml') : value;
}

function entry(key: Bytes, item: Value, column: number): Bytes {
  const inner = column - (column % INDENT) + INDENT;
  const isSimple = key.length <= MAX_SIMPLE_KEY && !/[\r\n]/.test(key);
  const head = isSimple ? `${text(key, inner)}:` : `? ${text(key, inner)}${margin(column)}:`;
  if (!isBlock(marshalled(item))) return `${head} ${node(item, inner)}`;
  return head + (isSimple ? margin(inner) : ' '.repeat(inner - column - 1)) + node(item, inner);
}

function scalar(value: Value): Bytes {
  if (isAbsent(value)) return 'null';
  if (value instanceof Time) return show(value.marshal('yaml'));
  if (value instanceof Integer) return String(value.value);
  return show(value).replace(/^\+?(-?)(Inf|NaN)$/, (_, sign, name) => `${sign}.${name.toLowerCase()}`);
}

/** Among them is everything beyond U+FFFF, so an emoji is escaped. */
const UNPRINTABLE = /[^\t\n -~\u00a0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
/** YAML 1.1 would read it as a number. */
const BASE_60 = /^[+-]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/;
const READS_AS_SYNTAX = /^(?:[ #,[\]{}&*!|>'"%@`]|[?-](?: |$)|---|\.\.\.)|:(?: |$)| #| $/;

function text(bytes: Bytes, column: number): Bytes {
  spendOnItems(bytes.length);
  if (!isValidUtf8(bytes)) return binary(bytes, column);
  const value = decode(bytes);
  if (/[\u0085\u2028\u2029]/.test(value)) throw new Unsupported('U+0085, U+2028 or U+2029 in toYaml');
  if (UNPRINTABLE.test(value)) return doubleQuoted(value);
  if (value.includes('\n')) return / (?:\n|$)/.test(value) ? doubleQuoted(value) : literal(bytes, column);
  if (
    value.includes('\t') ||
    BASE_60.test(value) ||
    OLD_BOOLEANS.has(value) ||
    resolvePlain(value) !== undefined
  )
    return doubleQuoted(value);
  return READS_AS_SYNTAX.test(value) ? `'${bytes.replaceAll("'", "''")}'` : bytes;
}

function literal(bytes: Bytes, column: number): Bytes {
  const indentation = /^[ \n]/.test(bytes) ? INDENT : '';
  const ending = bytes === '\n' || bytes.endsWith('\n\n') ? '+' : bytes.endsWith('\n') ? '' : '-';
  // The first line break of a text that begins with one also ends the header.
  const lines = bytes
    .replace(/\n$/, '')
    .split('\n')
    .slice(bytes[0] === '\n' ? 1 : 0);
  const body = joinWithinLimit(
    lines.map((line) => (line ? margin(column) + line : '\n')),
    '',
  );
  return `|${indentation}${ending}${body}`;
}

function binary(bytes: Bytes, column: number): Bytes {
  const encoded = encodeBase64(bytes);
  return `!!binary ${encoded.length < 70 ? encoded : literal(encoded.replace(/.{1,70}/g, '$&\n'), column)}`;
}

const ESCAPES = new Map(
  [...'\0\x07\b\t\n\v\f\r\x1b"\\\u00a0'].map((char, index) => [char, '0abtnvfre"\\_'[index]]),
);

function doubleQuoted(value: string): Bytes {
  spend(value.length);
  const special = value[0] === '\ufeff' ? /./gsu : new RegExp(`${UNPRINTABLE.source}|["\\\\\\t\\n]`, 'gu');
  const escaped = value.replace(special, (char) => {
    const code = char.codePointAt(0) ?? 0;
    const [letter, width] = code <= 0xff ? ['x', 2] : code <= 0xffff ? ['u', 4] : ['U', 8];
    return `\\${ESCAPES.get(char) ?? letter + code.toString(16).toUpperCase().padStart(width, '0')}`;
  });
  return `"${encode(escaped)}"`;
}

/** Natural order: numbers by their value, so that `a2` comes before `a10`. */
function compareKeys(first: Bytes, second: Bytes): number {
  spend(5);
  spendOnItems(first.length + second.length);
  const [a, b] = [[...toText(first)], [...toText(second)]];
  const at = a.findIndex((char, index) => char !== b[index]);
  const [left, right] = [a[at], b[at]];
  if (left === undefined || right === undefined) return a.length - b.length;
  const byCode = (left.codePointAt(0) ?? 0) - (right.codePointAt(0) ?? 0);
  const [isLeftLetter, isRightLetter] = [left, right].map((char) => /\p{L}/u.test(char));
  if (isLeftLetter && isRightLetter) return byCode;

  const digitsAtStart = (chars: string[]) => /^\d*/.exec(chars.join(''))?.[0] ?? '';
  const sharedDigits = digitsAtStart(a.slice(0, at).reverse());
  // A letter ends a number, and so comes before another digit. Anywhere else it comes last.
  if (isLeftLetter || isRightLetter) return isLeftLetter === (sharedDigits !== '') ? -1 : 1;
  const [leftDigits, rightDigits] = [digitsAtStart(a.slice(at)), digitsAtStart(b.slice(at))];
  const lead = /[1-9]/.test(sharedDigits) && (left === '0' || right === '0') ? '1' : '0';
  const numberOf = (digits: string) => BigInt.asIntN(64, BigInt((lead + digits).slice(-64)));
  return (
    Number(numberOf(leftDigits) - numberOf(rightDigits)) || leftDigits.length - rightDigits.length || byCode
  );
}
