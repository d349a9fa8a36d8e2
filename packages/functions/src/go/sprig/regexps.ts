import { messageOf } from '@leafward/model';
import QuickLRU from 'quick-lru';
import type { RE2JS } from 're2js';
import { Fault } from '../../fault.ts';
import { type Bytes, decode, encode, isValidUtf8 } from '../bytes.ts';
import { checkDeadline, checkLength, spend, spendOnItems } from '../template/budget.ts';
import { Suspended } from '../template/run.ts';
import { fn, INT, type Library, STRING, withMustForms } from '../template/signature.ts';
import { nilList, strings } from '../template/values.ts';
import { Unsupported } from '../unsupported.ts';

const MAX_PATTERN = 10_000;
/** The engine writes out each `{n}`, and cannot be stopped while it does. */
const MAX_WITH_REPEATS = 300_000;

let engine: typeof RE2JS | undefined;
const patterns = new QuickLRU<Bytes, RE2JS | 'invalid'>({ maxSize: 200 });

/** How often a part can be repeated at most. RE2 allows 1,000 times. */
function repeatsIn(pattern: Bytes): number {
  const counts = Array.from(pattern.matchAll(/(\d{1,4}),?\}/g), ([, count]) => Number(count) || 1);
  return Math.min(
    counts.reduce((a, b) => a * b, 1),
    1000,
  );
}

/** The engine copies a table for each Unicode class. To ignore case, it visits each character of a range. */
function stepsForClasses(pattern: Bytes): number {
  const count = (part: RegExp) => pattern.match(part)?.length ?? 0;
  const wideRanges = /\(\?[a-zU]*i/.test(pattern) ? count(/-(?:[\x80-\xff]|\\x\{)/g) : 0;
  return count(/\\p/gi) * 500 + wideRanges * 5000;
}

/** The engine is large, so it is loaded when a template first gets to a regular expression. */
function compile(pattern: Bytes): RE2JS | 'invalid' {
  if (!engine) throw new Suspended(import('re2js').then((module) => (engine = module.RE2JS)));
  if (pattern.length > MAX_PATTERN || pattern.length * repeatsIn(pattern) > MAX_WITH_REPEATS)
    throw new Unsupported('a regular expression that is this large');
  spend(20 + pattern.length);
  let compiled = patterns.get(pattern);
  if (compiled) return compiled;
  spend(stepsForClasses(pattern));
  try {
    compiled = isValidUtf8(pattern) ? engine.compile(decode(pattern)) : 'invalid';
  } catch (error) {
    if (messageOf(error).includes('duplicate'))
      throw new Unsupported('two groups of one name in a regular expression');
    compiled = 'invalid';
  }
  const size = compiled === 'invalid' ? 0 : compiled.programSize();
  spend(200 + size * 4);
  if (size <= MAX_PATTERN) patterns.set(pattern, compiled);
  return compiled;
}

type Match = Readonly<{ start: number; end: number; text: string; group(name: string): string }>;

/** An empty match right behind another does not count. Use each before taking the next. */
function* matches(pattern: Bytes, text: string): Generator<Match> {
  const compiled = compile(pattern);
  // The engine's message quotes the pattern, which may be made of secrets.
  if (compiled === 'invalid') throw new Fault('the regular expression is not valid');
  spend((text.length * compiled.programSize()) / 16);
  const matcher = compiled.matcher(text);
  const named = new Map(Object.entries(compiled.namedGroups()));
  const group = (name: string) => {
    const index = /^(?:0|[1-9]\d*)$/.test(name) ? Number(name) : (named.get(name) ?? Infinity);
    return (index <= compiled.groupCount() && matcher.group(index)) || '';
  };
  for (let [from, lastEnd] = [0, -1]; from <= text.length && matcher.find(from); ) {
    spend(20);
    // Each search may read all that is left of the text.
    checkDeadline();
    const [start, end] = [matcher.start(), matcher.end()];
    if (end > lastEnd) yield { start, end, text: text.slice(start, end), group };
    lastEnd = end;
    from = end > start ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
  }
}

function firstMatches(pattern: Bytes, text: string, limit: number): Match[] {
  const found: Match[] = [];
  for (const match of matches(pattern, text)) {
    if (limit === 0 || found.push(match) === limit) break;
  }
  return found;
}

function replaceAll(pattern: Bytes, bytes: Bytes, replacement: (match: Match) => string): Bytes {
  const text = decode(bytes);
  let [result, copied] = ['', 0];
  for (const match of matches(pattern, text)) {
    result += text.slice(copied, match.start) + replacement(match);
    checkLength(result.length);
    copied = match.end;
  }
  return encode(result + text.slice(copied));
}

/** `$1`, `$name` and `${name}` stand for a group, and `$$` for a dollar. A name is as long as it can be. */
function expand(template: string, { group }: Match): string {
  spendOnItems(template.length);
  return template.replace(/\$(?:\$|([\p{L}\p{Nd}_]+)|\{([\p{L}\p{Nd}_]+)\})/gu, (_, bare, braced) => {
    const text = bare || braced ? group(bare ?? braced) : '$';
    spendOnItems(text.length);
    return text;
  });
}

function split(pattern: Bytes, bytes: Bytes, limit: number) {
  const text = decode(bytes);
  const found = firstMatches(pattern, text, limit);
  if (limit === 0) return nilList('string');
  if (pattern && !text) return strings(['']);
  const cuts = found.filter(({ end }) => end > 0).slice(0, limit < 0 ? undefined : limit - 1);
  const parts = cuts.map(({ start }, index) => text.slice(cuts[index - 1]?.end, start));
  if ((cuts.at(-1)?.start ?? 0) < text.length) parts.push(text.slice(cuts.at(-1)?.end));
  return strings(parts.map(encode));
}

const isMatch = (pattern: Bytes, text: Bytes) => firstMatches(pattern, decode(text), 1).length > 0;

export const REGEXPS: Library = {
  regexMatch: fn(
    [STRING, STRING],
    (pattern, text) => compile(pattern) !== 'invalid' && isMatch(pattern, text),
  ),
  mustRegexMatch: fn([STRING, STRING], isMatch),
  regexQuoteMeta: fn([STRING], (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')),
  ...withMustForms({
    regexFind: fn([STRING, STRING], (pattern, text) =>
      encode(firstMatches(pattern, decode(text), 1)[0]?.text ?? ''),
    ),
    regexFindAll: fn([STRING, STRING, INT], (pattern, text, limit) => {
      const found = firstMatches(pattern, decode(text), limit);
      return found.length > 0 ? strings(found.map((match) => encode(match.text))) : nilList('string');
    }),
    regexReplaceAll: fn([STRING, STRING, STRING], (pattern, text, template) =>
      replaceAll(pattern, text, (match) => expand(decode(template), match)),
    ),
    regexReplaceAllLiteral: fn([STRING, STRING, STRING], (pattern, text, literal) =>
      replaceAll(pattern, text, () => decode(literal)),
    ),
    regexSplit: fn([STRING, STRING, INT], split),
  }),
};
