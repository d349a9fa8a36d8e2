import { isRecord } from './json.ts';
import { ANNOTATION } from './keys.ts';
import { annotationOf, type Manifest } from './object.ts';

/** From a composition resource name to the names that sequencer rules put just before it. */
export type SequenceOrder = Readonly<Record<string, readonly string[]>>;

/** Where a resource stands in one sequencer rule. `rule` is a digest of the rule's patterns. */
export type SequencePlace = Readonly<{ rule: string; position: number }>;

/** A quarter of what all the annotations of an object may take. */
const MAX_RECORD_BYTES = 64 * 1024;
/** Stands on the composite for an order that is too large to list, pair by pair. */
export const SEE_RESOURCES = 'see-resources';

/** The value of a composite's `leafward.dev/order`, if it needs one. */
export function orderRecordOf(order: SequenceOrder): string | undefined {
  const pairs = Object.values(order).reduce((count, earlier) => count + earlier.length, 0);
  if (pairs === 0) return undefined;
  const record = pairs < MAX_RECORD_BYTES ? JSON.stringify(order) : undefined;
  return record && Buffer.byteLength(record) <= MAX_RECORD_BYTES ? record : SEE_RESOURCES;
}

/** The value of a resource's `leafward.dev/sequence`, such as `3fa9c1d2.0,77b0e4aa.2`. */
export const sequenceRecordOf = (places: readonly SequencePlace[]): string =>
  [...new Set(places.map(({ rule, position }) => `${rule}.${position}`))].join();

const recordedPlaces = (resource: Manifest): SequencePlace[] =>
  [...(annotationOf(resource, ANNOTATION.sequence) ?? '').matchAll(/(\w+)\.(\d+)/g)].map(
    ([, rule = '', position]) => ({ rule, position: Number(position) }),
  );

/** Each resource depends on those at the nearest earlier position of each rule that has any. */
export function orderOfPlaces(placed: Iterable<readonly [string, readonly SequencePlace[]]>): SequenceOrder {
  const rules = new Map<string, Map<number, string[]>>();
  for (const [name, places] of placed) {
    for (const { rule, position } of places) {
      const groups = rules.get(rule) ?? new Map<number, string[]>();
      const group = groups.get(position) ?? [];
      group.push(name);
      rules.set(rule, groups.set(position, group));
    }
  }
  const order = new Map<string, readonly string[]>();
  for (const positions of rules.values()) {
    const groups = [...positions].sort(([a], [b]) => a - b).map(([, names]) => [...new Set(names)].sort());
    for (const [index, earlier] of groups.entries()) {
      for (const name of groups[index + 1] ?? []) {
        const known = order.get(name);
        order.set(name, known ? [...new Set([...known, ...earlier])].sort() : earlier);
      }
    }
  }
  return Object.fromEntries([...order].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function parseRecord(record: string): SequenceOrder {
  const isNames = (value: unknown) => Array.isArray(value) && value.every((name) => typeof name === 'string');
  try {
    const order: unknown = JSON.parse(record);
    return isRecord(order) && Object.values(order).every(isNames) ? (order as SequenceOrder) : {};
  } catch {
    // Only an edit by hand can spoil the record, and that must not make the composite undeletable.
    return {};
  }
}

/** The sequencer's order among these siblings. Without their owner, they tell it themselves. */
export function recordedOrder(
  owner: Manifest | undefined,
  siblings: readonly Manifest[],
): ReadonlyMap<string, readonly string[]> {
  const record = owner ? (annotationOf(owner, ANNOTATION.order) ?? '{}') : SEE_RESOURCES;
  const placed = () =>
    siblings.map((it) => [annotationOf(it, ANNOTATION.resourceName) ?? '', recordedPlaces(it)] as const);
  return new Map(Object.entries(record === SEE_RESOURCES ? orderOfPlaces(placed()) : parseRecord(record)));
}
