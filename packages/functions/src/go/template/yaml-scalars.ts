import { fitsInt64, parseFloat64, parseIntegerLiteral } from '../strconv.ts';
import { parseTime } from '../time-layout.ts';
import { spend } from './budget.ts';
import { STEPS_PER_TIME, Time } from './times.ts';
import { Integer, int, type Value } from './values.ts';

const WORDS = new Map<string, Value>(
  (
    [
      [null, ' ~ null Null NULL'],
      [true, 'true True TRUE'],
      [false, 'false False FALSE'],
      [Number.NaN, '.nan .NaN .NAN'],
      [Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'],
      [-Infinity, '-.inf -.Inf -.INF'],
    ] as const
  ).flatMap(([value, words]) => words.split(' ').map((word) => [word, value] as const)),
);

/** YAML 1.1 reads these as booleans too. */
export const OLD_BOOLEANS: ReadonlyMap<string, boolean> = new Map([
  ...'y Y yes Yes YES on On ON'.split(' ').map((word) => [word, true] as const),
  ...'n N no No NO off Off OFF'.split(' ').map((word) => [word, false] as const),
]);

/** By what stands between the date and the time. */
const TIMESTAMPS = new Map([
  ['T', '2006-1-2T15:4:5Z07:00'],
  ['t', '2006-1-2t15:4:5Z07:00'],
  [' ', '2006-1-2 15:4:5'],
  [undefined, '2006-1-2'],
]);

/** What go-yaml reads an unquoted scalar as, or undefined if that is a string. */
export function resolvePlain(text: string): Value {
  if (WORDS.has(text)) return WORDS.get(text);
  if (text[0] === '.') return parseFloat64(text);
  if (!/^[\d+-]/.test(text)) return undefined;
  spend(10);
  const layout = /^\d{4}-\d\d?-\d/.test(text) && TIMESTAMPS.get(/[Tt ]/.exec(text)?.[0]);
  if (layout) spend(STEPS_PER_TIME / 4);
  const moment = layout && parseTime(layout, text);
  if (moment) return new Time(moment);
  const digits = text.replaceAll('_', '');
  const integer = parseIntegerLiteral(digits.replace(/^(0[bo])([+-])/, '$2$1'));
  if (integer !== undefined && fitsInt64(integer)) return int(integer);
  if (integer !== undefined && /^\d/.test(digits) && integer >> 64n === 0n)
    return new Integer(integer, 'uint64');
  return /^[\d.e+-]+$/i.test(digits) ? parseFloat64(digits) : undefined;
}
