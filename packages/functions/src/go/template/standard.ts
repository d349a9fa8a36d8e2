import { Fault } from '../../fault.ts';
import { type Bytes, decode, encode, STRAY_BYTE } from '../bytes.ts';
import { isPrintable } from '../unicode.ts';
import { escapeQuery } from '../url.ts';
import { joinWithinLimit, spend } from './budget.ts';
import { isEqual, isLess, isLessOrEqual } from './compare.ts';
import { printed, printf, show, sprint } from './print.ts';
import { ANY, fn, type Library, STRING, variadic } from './signature.ts';
import {
  Dict,
  Integer,
  int,
  isAbsent,
  isTruthy,
  List,
  NamedString,
  typeOf,
  type Value,
  zeroItemOf,
} from './values.ts';

const sequenceOf = (value: Value) => {
  if (value instanceof List) return value.items;
  if (value instanceof NamedString) return value.value;
  return typeof value === 'string' ? value : undefined;
};

function itemAt(subject: Value, index: Value): Value {
  if (subject instanceof Dict && typeof index === 'string')
    return subject.entries.get(index) ?? zeroItemOf(subject);
  const sequence = sequenceOf(subject);
  if (sequence === undefined || !(index instanceof Integer))
    throw new Fault(`cannot index ${typeOf(subject)} with ${typeOf(index)}`);
  const item = sequence[Number(index.value)];
  if (item === undefined) throw new Fault(`index out of range: the length is ${sequence.length}`);
  return typeof sequence === 'string' ? new Integer(BigInt(String(item).charCodeAt(0)), 'uint8') : item;
}

function lengthOf(value: Value): number {
  const length = value instanceof Dict ? value.entries.size : sequenceOf(value)?.length;
  if (length === undefined) throw new Fault(`${typeOf(value)} has no length`);
  return length;
}

const HTML: Readonly<Record<string, Bytes>> = {
  ...{ '"': '&#34;', "'": '&#39;', '&': '&amp;' },
  ...{ '<': '&lt;', '>': '&gt;', '\0': encode('\ufffd') },
};

function escapeForJs(char: string): string {
  if (`\\'"`.includes(char)) return `\\${char}`;
  if (char > '~' && (char === '\x7f' || isPrintable(char) || STRAY_BYTE.test(char))) return char;
  return `\\u${(char.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

const escaper = (change: (text: Bytes) => Bytes) =>
  variadic([], ANY, (values) => {
    const text = sprint(values.map((value) => value ?? printed(value)));
    spend(text.length);
    return change(text);
  });

/** The functions of text/template, but for `and` and `or`, which are syntax, and `slice`, which Sprig replaces. */
export const STANDARD: Library = {
  not: fn([ANY], (value) => !isTruthy(value)),
  len: fn([ANY], (value) => int(lengthOf(value))),
  index: variadic([ANY], ANY, (subject, indexes) => {
    if (isAbsent(subject)) throw new Fault('cannot index nil');
    return indexes.reduce(itemAt, subject);
  }),
  call: variadic([ANY], ANY, (callee) => {
    // Neither a request nor any function's result holds a function.
    throw new Fault(`cannot call ${typeOf(callee)}`);
  }),

  eq: variadic(
    [ANY, ANY],
    ANY,
    (value, other, more) => isEqual(value, other) || more.some((it) => isEqual(value, it)),
  ),
  ne: fn([ANY, ANY], (a, b) => !isEqual(a, b)),
  lt: fn([ANY, ANY], isLess),
  le: fn([ANY, ANY], isLessOrEqual),
  gt: fn([ANY, ANY], (a, b) => !isLessOrEqual(a, b)),
  ge: fn([ANY, ANY], (a, b) => !isLess(a, b)),

  print: variadic([], ANY, sprint),
  println: variadic([], ANY, (values) => `${joinWithinLimit(values.map(show), ' ')}\n`),
  printf: variadic([STRING], ANY, printf),
  html: escaper((text) => text.replace(/["'&<>\0]/g, (char) => HTML[char] ?? char)),
  js: escaper((text) => encode(decode(text).replace(/[\\'"<>&=]|[^ -~]/gu, escapeForJs))),
  urlquery: escaper(escapeQuery),
};
