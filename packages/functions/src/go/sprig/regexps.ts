import { messageOf } from '@leafward/model';
import QuickLRU from 'quick-lru';
import type { RE2JS } from 're2js';
import { Fault } from '../../fault.ts';
import { type Bytes, decode, encode, isValidUtf8 } from '../bytes.ts';
import { checkLength, spend, spendOnItems } from '../template/budget.ts';
import { Suspended } from '../template/run.ts';
import { fn, INT, type Library, STRING, withMustForms } from '../template/signature.ts';
import { nilList, strings } from '../template/values.ts';
import { Unsupported } from '../unsupported.ts';

const MAX_PATTERN = 10_000;
const STEPS_PER_PATTERN_BYTE = 4;

let engine: typeof RE2JS | undefined;
const patterns = new QuickLRU<Bytes, RE2JS | 'invalid'>({ maxSize: 200 });

/** The engine is large, so it is loaded when a template first gets to a regular expression. */
function compile(pattern: Bytes): RE2JS | 'invalid' {
  if (!engine) throw new Suspended(import('re2js').then((module) => (engine = module.RE2JS)));
  if (pattern.length > MAX_PATTERN)
    throw new Unsupported(`a regular expression of over ${MAX_PATTERN} bytes`);
  // The same whether it is cached or not, so that a template does not fail only now and then.
  spend(20 + pattern.length * STEPS_PER_PATTERN_BYTE);
  let compiled = patterns.get(pattern);
  try {
    compiled ??= isValidUtf8(pattern) ? engine.compile(decode(pattern)) : 'invalid';
  } catch (error) {
    if (messageOf(error).includes('duplicate'))
      throw new Unsupported('two groups of one name in a regular expression');
    compiled = 'invalid';
  }
  patterns.set(pattern, compiled);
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
