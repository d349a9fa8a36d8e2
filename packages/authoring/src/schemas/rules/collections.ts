import { isDeepStrictEqual } from 'node:util';
import { type Environment, Optional } from '@marcbachmann/cel-js';

type List = readonly unknown[];
type Ordered = string | bigint | number;

const compare = (a: Ordered, b: Ordered) => (a < b ? -1 : Number(a > b));
const same = (a: unknown, b: unknown) => a === b || (typeof a === 'object' && isDeepStrictEqual(a, b));
const holds = (list: List, item: unknown) => list.some((it) => same(it, item));
const holdsAll = (list: List, items: List) => items.every((item) => holds(list, item));

function least(list: readonly Ordered[], sign: number): Ordered {
  if (list.length === 0) throw new Error('an empty list has no least or greatest item');
  return list.reduce((best, item) => (compare(item, best) * sign < 0 ? item : best));
}

const isZero = (value: unknown) =>
  !value || (Array.isArray(value) && value.length === 0) || (value instanceof Map && value.size === 0);

const entriesOf = (range: unknown): List[] =>
  Array.isArray(range)
    ? range.map((item, index) => [BigInt(index), item])
    : range instanceof Map
      ? [...range]
      : Object.entries(range as object);

function hasField(owner: unknown, field: string): boolean {
  if (owner instanceof Optional) return owner.hasValue() && hasField(owner.value(), field);
  return owner instanceof Map ? owner.has(field) : Object.hasOwn(owner as object, field);
}

export const addListFunctions = (env: Environment): Environment =>
  env
    .registerFunction('hasField(dyn, string): bool', hasField)
    .registerFunction('entries(dyn): list<dyn>', entriesOf)
    .registerFunction(
      'joinMaps(list): dyn',
      (maps: List) => new Map(maps.flatMap(entriesOf) as [unknown, unknown][]),
    )
    .registerFunction('sortByKeys(list, list): dyn', (list: List, keys: Ordered[]) =>
      [...keys.entries()].sort(([, a], [, b]) => compare(a, b)).map(([index]) => list[index]),
    )
    .registerFunction('list.isSorted(): bool', (list: Ordered[]) =>
      list.every((item, index) => compare(list[index - 1] ?? item, item) <= 0),
    )
    .registerFunction('list.sum(): dyn', (list: number[]) =>
      list.length > 0 ? list.reduce((a, b) => a + b) : 0n,
    )
    .registerFunction('list.min(): dyn', (list: Ordered[]) => least(list, 1))
    .registerFunction('list.max(): dyn', (list: Ordered[]) => least(list, -1))
    .registerFunction('list.indexOf(dyn): int', (list: List, item) =>
      BigInt(list.findIndex((it) => same(it, item))),
    )
    .registerFunction('list.lastIndexOf(dyn): int', (list: List, item) =>
      BigInt(list.findLastIndex((it) => same(it, item))),
    )
    .registerFunction('list.sort(): dyn', (list: Ordered[]) => list.toSorted(compare))
    .registerFunction('list.reverse(): dyn', (list: List) => list.toReversed())
    .registerFunction('list.distinct(): dyn', (list: List) =>
      list.filter((item, index) => !holds(list.slice(0, index), item)),
    )
    .registerFunction('list.flatten(): dyn', (list: List) => list.flat())
    .registerFunction('list.flatten(int): dyn', (list: List, depth) => list.flat(Number(depth)))
    .registerFunction('list.slice(int, int): dyn', (list: List, start: bigint, end: bigint) => {
      if (start < 0 || start > end || end > list.length) throw new Error('the slice is out of range');
      return list.slice(Number(start), Number(end));
    })
    .registerFunction('list.first(): optional<dyn>', (list: List) => Optional.of(list[0]))
    .registerFunction('list.last(): optional<dyn>', (list: List) => Optional.of(list.at(-1)))
    .registerFunction('sets_contains(list, list): bool', holdsAll)
    .registerFunction(
      'sets_equivalent(list, list): bool',
      (a: List, b: List) => holdsAll(a, b) && holdsAll(b, a),
    )
    .registerFunction('sets_intersects(list, list): bool', (a: List, b: List) =>
      a.some((item) => holds(b, item)),
    )
    .registerFunction('optional_none(): optional<dyn>', () => Optional.none())
    .registerFunction('optional_of(dyn): optional<dyn>', (value) => Optional.of(value))
    .registerFunction('optional_ofNonZeroValue(dyn): optional<dyn>', (value) =>
      Optional.of(isZero(value) ? undefined : value),
    )
    .registerOperator('optional<V> == optional<V>', (a: Optional, b: Optional) =>
      same(a.orValue(undefined), b.orValue(undefined)),
    );
