import { Fault } from '../../fault.ts';
import type { Bytes } from '../bytes.ts';
import { spend } from '../template/budget.ts';
import { ANY, DICT, fn, type Library, STRING, variadic, withMustForms } from '../template/signature.ts';
import { ANY_TYPE, Dict, dictOf, isTruthy, List, Struct, strings, type Value } from '../template/values.ts';
import { Unsupported } from '../unsupported.ts';
import { toBytes } from './convert.ts';

function dict(pairs: readonly Value[]): Dict {
  const entries = new Map<Bytes, Value>();
  for (let index = 0; index < pairs.length; index += 2)
    entries.set(toBytes(pairs[index]), index + 1 < pairs.length ? pairs[index + 1] : '');
  return new Dict(entries);
}

/** Maps merge key by key. Any other value replaces one that is missing or empty, which `false` and 0 are too. */
function mergeInto(target: Dict, source: Dict, overwrites: boolean): void {
  if (target.itemType !== ANY_TYPE && target.itemType !== source.itemType && source.entries.size > 0)
    throw new Unsupported(`merging ${source.type} into ${target.type}`);
  spend(source.entries.size + 1);
  for (const [key, value] of [...source.entries]) {
    const old = target.entries.get(key);
    if (value instanceof Struct && old instanceof Struct && value.kind === 'ptr')
      throw new Unsupported(`merging two values of type ${value.type}`);
    if (old instanceof Dict && value instanceof Dict && !old.isNil) {
      mergeInto(old, value, overwrites);
      if (isTruthy(old)) continue;
    }
    if (overwrites || (value !== null && !isTruthy(old))) target.entries.set(key, value);
  }
}

const merger = (overwrites: boolean) =>
  variadic([DICT], DICT, (first, sources) => {
    const target = first.isNil && sources.some((source) => !source.isNil) ? new Dict() : first;
    for (const source of sources) mergeInto(target, source, overwrites);
    return target;
  });

function deepCopy(value: Value): Value {
  spend(1);
  if (value instanceof Struct && value.type.endsWith('semver.Version'))
    throw new Unsupported('copying a version, which Sprig turns into 0.0.0');
  if (value instanceof List) return new List(value.items.map(deepCopy), value.itemType, value.isNil);
  if (!(value instanceof Dict) || value.isNil) return value;
  return dictOf(
    [...value.entries].map(([key, item]) => [key, deepCopy(item)]),
    value.itemType,
  );
}

/** Takes the keys, then the value for when one is missing, then the map. */
function dig(args: readonly Value[]): Value {
  const keys = args.slice(0, -2).map((key) => STRING.take(key));
  let value = args.at(-1);
  for (const key of keys) {
    value = DICT.take(value).entries.get(key);
    if (value === undefined) return args.at(-2);
  }
  return value;
}

export const DICTS: Library = {
  dict: variadic([], ANY, dict),
  get: fn([DICT, STRING], ({ entries }, key) => (entries.has(key) ? entries.get(key) : '')),
  hasKey: fn([DICT, STRING], ({ entries }, key) => entries.has(key)),
  dig: variadic([ANY, ANY, ANY], ANY, (a, b, c, more) => dig([a, b, c, ...more])),
  set: fn([DICT, STRING, ANY], (target, key, value) => {
    if (target.isNil) throw new Fault('the map is nil');
    target.entries.set(key, value);
    return target;
  }),
  unset: fn([DICT, STRING], (target, key) => {
    target.entries.delete(key);
    return target;
  }),
  pluck: variadic(
    [STRING],
    DICT,
    (key, dicts) =>
      new List(dicts.filter(({ entries }) => entries.has(key)).map(({ entries }) => entries.get(key))),
  ),
  pick: variadic([DICT], STRING, ({ entries }, keys) =>
    dictOf(keys.filter((key) => entries.has(key)).map((key) => [key, entries.get(key)])),
  ),
  omit: variadic([DICT], STRING, ({ entries }, keys) => {
    const copy = dictOf(entries);
    for (const key of keys) copy.entries.delete(key);
    return copy;
  }),
  // Go gives these in another order each time, which would be written each time.
  keys: variadic([], DICT, (dicts) => strings(dicts.flatMap((it) => it.ordered().map(([key]) => key)))),
  values: fn([DICT], (subject) => new List(subject.ordered().map(([, value]) => value))),
  ...withMustForms({
    merge: merger(false),
    mergeOverwrite: merger(true),
    deepCopy: fn([ANY], (value) => {
      if (value === null) throw new Fault('cannot copy nil');
      return deepCopy(value);
    }),
  }),
};
