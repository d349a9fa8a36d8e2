import { Fault } from '../../fault.ts';
import { type Bytes, decode, encode, isAscii, toText, toUtf8 } from '../bytes.ts';
import { allocate, joinWithinLimit, spend, spendOnItems } from '../template/budget.ts';
import { show } from '../template/print.ts';
import { ANY, fn, INT, type Library, STRING, variadic } from '../template/signature.ts';
import { compareBytes, dictOf, List, strings, type Value } from '../template/values.ts';
import { isSpace, trimWhile } from '../unicode.ts';
import { quote } from '../verbs.ts';
import { toBytes, toStrings } from './convert.ts';
import { shareChange } from './slices.ts';

// Lengths and offsets count bytes, as they do in Go.

const characters = (text: Bytes) => (isAscii(text) ? [...text] : [...decode(text)].map(encode));

/** A search for a long part can compare most of it at every position. */
const spendOnSearch = (part: Bytes, text: Bytes) => spend((part.length * text.length) / 1024);

/** Into `limit` parts at most, unless that is negative. An empty separator stands between all characters. */
function split(separator: Bytes, text: Bytes, limit = -1): Bytes[] {
  if (!separator) spend(text.length);
  spendOnSearch(separator, text);
  const parts = separator ? text.split(separator) : characters(text);
  spendOnItems(parts.length);
  if (limit < 0 || parts.length <= limit) return parts;
  return limit === 0 ? [] : [...parts.slice(0, limit - 1), parts.slice(limit - 1).join(separator)];
}

const numbered = (parts: readonly Bytes[]) =>
  dictOf(
    parts.map((part, index) => [`_${index}`, part]),
    'string',
  );

const replace = (old: Bytes, fresh: Bytes, text: Bytes) =>
  joinWithinLimit(old ? split(old, text) : ['', ...split('', text), ''], fresh);

function repeat(count: number, text: Bytes): Bytes {
  if (count < 0) throw new Fault('the count is negative');
  allocate(count * text.length);
  return text.repeat(count);
}

function indent(width: number, text: Bytes): Bytes {
  const margin = repeat(width, ' ');
  return margin + replace('\n', `\n${margin}`, text);
}

function trim(text: Bytes, test: (char: string) => boolean): Bytes {
  const trimmed = trimWhile(decode(text), test);
  spendOnItems(isAscii(text) ? text.length - trimmed.length : text.length);
  return encode(trimmed);
}

const trimAll = fn([STRING, STRING], (cutset, text) => {
  spend(cutset.length);
  const unwanted = new Set(toText(cutset));
  return trim(text, (char) => unwanted.has(toText(encode(char))));
});

function substring(start: number, end: number, text: Bytes): Bytes {
  const [from, to] = start < 0 ? [0, end] : [start, end < 0 ? text.length : Math.min(end, text.length)];
  if (from > to || to > text.length) throw new Fault(`out of range: the length is ${text.length}`);
  return text.slice(from, to);
}

const ELLIPSIS = '...';

/** To `width` bytes that begin near `offset`, with dots for what is left out on either side. */
function abbreviate(offset: number, width: number, text: Bytes): Bytes {
  const room = width - ELLIPSIS.length;
  if (room < 1 || (offset > 0 && width < 7) || text.length <= width) return text;
  const start = Math.min(offset, text.length - room);
  if (start <= 4) return text.slice(0, room) + ELLIPSIS;
  return ELLIPSIS + abbreviate(0, room, text.slice(start));
}

function wrap(text: Bytes, wanted: number, lineBreak: Bytes, breaksWords: boolean): Bytes {
  spend(text.length);
  const width = Math.max(wanted, 1);
  const lines: Bytes[] = [];
  let start = 0;
  while (text.length - start > width) {
    if (text[start] === ' ') {
      start++;
      continue;
    }
    const space = text.slice(start, start + width + 1).lastIndexOf(' ');
    const end = space >= 0 ? start + space : breaksWords ? start + width : text.indexOf(' ', start + width);
    if (end < 0) break;
    lines.push(text.slice(start, end));
    start = text[end] === ' ' ? end + 1 : end;
  }
  return joinWithinLimit([...lines, text.slice(start)], lineBreak || '\n');
}

/** These two look at bytes and not at characters, and so garble what is not ASCII just as Sprig does. */
const SPACE_BYTES = /[\t-\r \x85\xa0]+/;
const withoutSpace = (text: Bytes) => (SPACE_BYTES.test(text) ? toUtf8(words(text).join('')) : text);
function words(text: Bytes): Bytes[] {
  spendOnItems(text.length);
  return text.split(SPACE_BYTES);
}

const eachPresent = (write: (value: Value) => Bytes) =>
  variadic([], ANY, (values) => joinWithinLimit(values.filter((value) => value !== null).map(write), ' '));

function goQuoted(value: Value): Bytes {
  const text = toBytes(value);
  spendOnItems(/[^ -~\n]/.test(text) ? text.length * 4 : text.length);
  return encode(quote(decode(text)));
}

export const STRINGS: Library = {
  hello: fn([], () => 'Hello!'),
  toString: fn([ANY], toBytes),
  quote: eachPresent(goQuoted),
  squote: eachPresent((value) => `'${show(value)}'`),
  cat: eachPresent(show),
  plural: fn([STRING, STRING, INT], (one, many, count) => (count === 1 ? one : many)),

  contains: fn([STRING, STRING], (part, text) => {
    spendOnSearch(part, text);
    return text.includes(part);
  }),
  hasPrefix: fn([STRING, STRING], (prefix, text) => text.startsWith(prefix)),
  hasSuffix: fn([STRING, STRING], (suffix, text) => text.endsWith(suffix)),

  trim: fn([STRING], (text) => trim(text, isSpace)),
  trimAll,
  trimall: trimAll,
  trimPrefix: fn([STRING, STRING], (prefix, text) =>
    text.startsWith(prefix) ? text.slice(prefix.length) : text,
  ),
  trimSuffix: fn([STRING, STRING], (suffix, text) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  trunc: fn([INT, STRING], (length, text) => (length < 0 ? text.slice(length) : text.slice(0, length))),
  substr: fn([INT, INT, STRING], substring),
  abbrev: fn([INT, STRING], (width, text) => abbreviate(0, width, text)),
  abbrevboth: fn([INT, INT, STRING], abbreviate),
  nospace: fn([STRING], withoutSpace),
  initials: fn([STRING], (text) =>
    toUtf8(
      words(text)
        .map((word) => word.charAt(0))
        .join(''),
    ),
  ),

  repeat: fn([INT, STRING], repeat),
  replace: fn([STRING, STRING, STRING], replace),
  indent: fn([INT, STRING], indent),
  nindent: fn([INT, STRING], (width, text) => `\n${indent(width, text)}`),
  wrap: fn([INT, STRING], (width, text) => wrap(text, width, '', false)),
  wrapWith: fn([INT, STRING, STRING], (width, lineBreak, text) => wrap(text, width, lineBreak, true)),

  split: fn([STRING, STRING], (separator, text) => numbered(split(separator, text))),
  splitn: fn([STRING, INT, STRING], (separator, limit, text) => numbered(split(separator, text, limit))),
  splitList: fn([STRING, STRING], (separator, text) => strings(split(separator, text))),
  join: fn([STRING, ANY], (separator, list) => joinWithinLimit(toStrings(list), separator)),
  toStrings: fn([ANY], asStrings),
  sortAlpha: fn([ANY], (value) => {
    const list = value instanceof List ? asStrings(value) : strings([toBytes(value)]);
    spend(list.items.length * 2);
    (list.items as Bytes[]).sort(compareBytes);
    shareChange(list);
    return list;
  }),
};

/** A list of strings is not copied, so `sortAlpha` sorts it in place. */
function asStrings(value: Value): List {
  return value instanceof List && value.itemType === 'string' ? value : strings(toStrings(value));
}
