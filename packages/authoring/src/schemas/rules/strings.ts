import type { Environment } from '@marcbachmann/cel-js';
import { RE2JS } from 're2js';
import { matchesPattern } from '../formats.ts';

function findAll(text: string, pattern: string, limit = -1n): string[] {
  const matcher = RE2JS.compile(pattern).matcher(text);
  const found: string[] = [];
  while (found.length !== Number(limit) && matcher.find()) found.push(matcher.group() ?? '');
  return found;
}

function replace(text: string, old: string, fresh: string, limit = -1n): string {
  let count = 0n;
  return text.replaceAll(old, (match) => (limit < 0 || count++ < limit ? fresh : match));
}

function charAt(text: string, index: bigint): string {
  const characters = [...text];
  if (index < 0 || index > characters.length) throw new Error('the index is out of range');
  return characters[Number(index)] ?? '';
}

const timeText = (time: Date) => time.toISOString().replace(/\.?0*Z$/, 'Z');

function shown(value: unknown, isInner = false): string {
  if (Array.isArray(value)) return `[${value.map((item) => shown(item, true)).join(', ')}]`;
  if (value instanceof Date) return timeText(value);
  return typeof value === 'string' && isInner ? JSON.stringify(value) : String(value);
}

const RADIX: Readonly<Record<string, number>> = { b: 2, o: 8, x: 16, X: 16 };

function format(template: string, values: readonly unknown[]): string {
  let next = 0;
  return template.replace(/%(?:\.(\d+))?(.)/g, (_, precision = '6', verb: string) => {
    if (verb === '%') return verb;
    if (next >= values.length) throw new Error('the format has more verbs than values');
    const value = values[next++];
    if (verb === 'f') return Number(value).toFixed(Number(precision));
    if (!RADIX[verb]) return shown(value);
    const digits =
      typeof value === 'string'
        ? Buffer.from(value).toString('hex')
        : (value as bigint).toString(RADIX[verb]);
    return verb === 'X' ? digits.toUpperCase() : digits;
  });
}

const [TIMESTAMP, DURATION] = ['google.protobuf.Timestamp', 'google.protobuf.Duration'];

export const addStringFunctions = (env: Environment): Environment =>
  env
    .registerFunction('string.matchesRe2(string): bool', (text, pattern) => matchesPattern(pattern, text))
    .registerFunction('string.find(string): string', (text, pattern) => findAll(text, pattern, 1n)[0] ?? '')
    .registerFunction('string.findAll(string): list<string>', findAll)
    .registerFunction('string.findAll(string, int): list<string>', findAll)
    .registerFunction('string.replace(string, string): string', replace)
    .registerFunction('string.replace(string, string, int): string', replace)
    .registerFunction('string.charAt(int): string', charAt)
    .registerFunction('string.format(list): string', format)
    .registerFunction('strings_quote(string): string', (text) => JSON.stringify(text))
    .registerFunction(`string(${TIMESTAMP}): string`, timeText)
    .registerFunction(
      `string(${DURATION}): string`,
      ({ seconds, nanos }) => `${Number(seconds) + nanos / 1e9}s`,
    )
    .registerFunction(`int(${TIMESTAMP}): int`, (time: Date) => BigInt(Math.floor(time.getTime() / 1000)))
    .registerFunction('int(uint): int', (number) => number.valueOf())
    .registerFunction(`timestamp(${TIMESTAMP}): ${TIMESTAMP}`, (time) => time)
    .registerFunction(`duration(${DURATION}): ${DURATION}`, (duration) => duration);
