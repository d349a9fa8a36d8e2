import { Fault } from '../../fault.ts';
import { spendOnItems } from '../template/budget.ts';
import { ANY, fn, INT, LIST, type Library, variadic, withMustForms } from '../template/signature.ts';
import { deepEqual, isTruthy, List, nilList, type Value } from '../template/values.ts';
import { AS_INT64 } from './convert.ts';
import { sliceOf } from './slices.ts';

const has = (items: readonly Value[], wanted: Value) => items.some((item) => deepEqual(item, wanted));

function filtered({ items }: List, keep: (item: Value) => boolean): List {
  spendOnItems(items.length);
  return new List(items.filter(keep));
}

function unique({ items }: List): List {
  const seen = new Set<Value>();
  const others: Value[] = [];
  // Most lists are of strings, which need no search.
  const isNew = (item: Value) =>
    typeof item === 'string'
      ? !seen.has(item) && Boolean(seen.add(item))
      : !has(others, item) && others.push(item) > 0;
  return filtered(new List(items), isNew);
}

function slice(list: List, [start = 0n, end = BigInt(list.items.length)]: readonly bigint[]): Value {
  const { items } = list;
  if (items.length === 0) return null;
  if (start < 0n || start > end || end > items.length)
    throw new Fault(`out of range: the length is ${items.length}`);
  return sliceOf(list, Number(start), Number(end));
}

function chunk(size: number, { items }: List): List {
  if (size < 1) throw new Fault('the size must be at least 1');
  const chunks = Array.from(
    { length: Math.ceil(items.length / size) },
    (_, index) => new List(items.slice(index * size, (index + 1) * size)),
  );
  return new List(chunks, '[]interface {}');
}

const list = variadic([], ANY, (items) => new List(items));
const append = fn([LIST, ANY], ({ items }, item) => new List([...items, item]));

export const LISTS: Library = {
  list,
  tuple: list,
  concat: variadic([], LIST, (lists) => {
    for (const { items } of lists) spendOnItems(items.length);
    const items = lists.flatMap((it) => it.items);
    return items.length > 0 ? new List(items) : nilList();
  }),
  ...withMustForms({
    append,
    push: append,
    prepend: fn([LIST, ANY], ({ items }, item) => new List([item, ...items])),
    first: fn([LIST], ({ items }) => items[0] ?? null),
    last: fn([LIST], ({ items }) => items.at(-1) ?? null),
    rest: fn([LIST], ({ items }) => (items.length > 0 ? new List(items.slice(1)) : nilList())),
    initial: fn([LIST], ({ items }) => (items.length > 0 ? new List(items.slice(0, -1)) : nilList())),
    reverse: fn([LIST], ({ items }) => new List(items.toReversed())),
    compact: fn([LIST], (subject) => filtered(subject, isTruthy)),
    uniq: fn([LIST], unique),
    without: variadic([LIST], ANY, (subject, unwanted) => filtered(subject, (item) => !has(unwanted, item))),
    has: fn([ANY, ANY], (wanted, subject) => subject !== null && has(LIST.take(subject).items, wanted)),
    slice: variadic([LIST], AS_INT64, slice),
    chunk: fn([INT, LIST], chunk),
  }),
};
