import { dig, filterEntries, isRecord, type JsonObject, sameJson } from '@leafward/model';
import { type FieldSet, isItem, itemIdOf, membersOf } from './field-owners.ts';

/** Lists that several writers share, in any order. */
const SHARED_LISTS = new Set(['finalizers', 'ownerReferences']);
/** The server stores neither when it is empty. */
const METADATA_MAPS = new Set(['labels', 'annotations']);

/**
 * Whether `live` has everything that `wanted` says. It cannot see what was added to a value that is meant whole,
 * such as a selector, so it serves for patches of plain fields. `isInPlace` serves for rendered objects.
 */
export function satisfies(live: unknown, wanted: unknown, field = ''): boolean {
  if (wanted === undefined || wanted === null) return true;
  if (isRecord(wanted)) {
    return Object.entries(wanted).every(([name, value]) => satisfies(dig(live, name), value, name));
  }
  if (!Array.isArray(wanted)) return live === wanted;
  const items: readonly unknown[] = Array.isArray(live) ? live : [];
  return SHARED_LISTS.has(field)
    ? wanted.every((item) => items.some((candidate) => satisfies(candidate, item)))
    : wanted.length === items.length && wanted.every((item, i) => satisfies(items[i], item));
}

export type Comparison = Readonly<{
  /** The last write had the field names that are wanted now. */
  sameNames: boolean;
  /** It had the same values too. A built-in kind's value that is still ours is then right, however it is spelt. */
  sameValues: boolean;
  /** The kind is Kubernetes' own, so it has no free-form objects, and the server drops some zero values. */
  isBuiltIn: boolean;
  /** A merge patch merges every object that is not inside a list, and replaces every list. */
  merge?: 'outsideLists' | 'insideList';
}>;

/** Whether a write of `wanted` is known to change nothing. `owned` is what its manager owns of `live`. */
export function isInPlace(
  live: unknown,
  wanted: unknown,
  owned: FieldSet | undefined,
  comparison: Comparison,
  field = '',
): boolean {
  if (wanted === undefined || wanted === null) return true;
  if (field === 'ownerReferences' && !owned) return satisfies(live, wanted, field);
  if (field === 'finalizers' && comparison.merge) return satisfies(live, wanted, field);
  const isOwnedInParts = membersOf(owned).length > 0;

  if (isRecord(wanted) && (isOwnedInParts || comparison.merge === 'outsideLists')) {
    // In a custom resource an empty object can be a choice, as `selfSigned: {}` is.
    if (comparison.merge && !isRecord(live) && !comparison.isBuiltIn && !METADATA_MAPS.has(field))
      return false;
    return Object.entries(wanted).every(([name, value]) =>
      isInPlace(dig(live, name), value, owned?.[`f:${name}`], comparison, name),
    );
  }
  // The server stores no empty list of a built-in kind.
  if (sameJson(live ?? (Array.isArray(wanted) ? [] : undefined), wanted)) return true;
  if (!owned) return live === undefined && isNeverStored(field, wanted, comparison);
  if (Array.isArray(wanted) && isOwnedInParts) return areItemsInPlace(live, wanted, owned, comparison);
  // A custom resource's value is never respelt. It is lost, and still ours, if its schema lacks the field for a while.
  if (!isRecord(wanted)) return comparison.sameValues && (comparison.isBuiltIn || satisfies(live, wanted));
  if (Object.keys(wanted).length === 0) return comparison.sameNames;
  // A free-form object that has lost all its fields to others looks just like one that is owned whole.
  return comparison.sameValues && (comparison.isBuiltIn || hasFields(live, wanted));
}

/** Fields whose `false` or `0` the server drops. For others, such as `allowPrivilegeEscalation`, it means something. */
const ZERO_IS_ABSENT =
  /^(globalDefault|host(IPC|Network|PID|Port)|(initialDelay|minReady)Seconds|paused|publishNotReadyAddresses|readOnly|stdin(Once)?|tty)$/;

/** An apply owns even a field that is not stored. A merge patch does not, so that has to be known. */
const isNeverStored = (field: string, wanted: unknown, { isBuiltIn, merge }: Comparison): boolean =>
  isBuiltIn && (wanted === '' ? merge === 'insideList' : !wanted && ZERO_IS_ABSENT.test(field));

const hasFields = (live: unknown, wanted: unknown): boolean =>
  isRecord(wanted)
    ? Object.entries(wanted).every(([name, value]) => hasFields(dig(live, name), value))
    : wanted === null || sameJson(live, wanted);

function areItemsInPlace(live: unknown, wanted: readonly unknown[], owned: FieldSet, comparison: Comparison) {
  const keys = membersOf(owned).map((member) => ({ id: itemIdOf(member), fields: owned[member] }));
  if (!Array.isArray(live) || keys.length !== wanted.length) return false;
  if (comparison.merge && live.length !== wanted.length) return false;
  const inside: Comparison = { ...comparison, merge: comparison.merge && 'insideList' };
  // An item may leave a key to its default, as a port does with its protocol.
  const defaulted = keys.filter(({ id }) => !wanted.some((item) => isItem(item, id)));
  const keyOf = (item: unknown) =>
    keys.find(({ id }) => isItem(item, id)) ??
    defaulted.find(({ id }) => isRecord(id) && isRecord(item) && isItem({ ...id, ...item }, id));

  let previous = -1;
  return wanted.every((item) => {
    const key = keyOf(item);
    const position = key ? live.findIndex((candidate) => isItem(candidate, key.id)) : -1;
    // Order matters among init containers or variables, and a new order takes no field from its owner.
    if (position < 0 || (isRecord(item) && position < previous)) return false;
    previous = position;
    return isInPlace(live[position], item, key?.fields, inside);
  });
}

/** A merge patch that also takes out what `wanted` does not have. */
function replacing(live: unknown, wanted: unknown): unknown {
  if (!isRecord(live) || !isRecord(wanted)) return wanted;
  return Object.fromEntries(
    Object.keys({ ...wanted, ...live }).map((name) => [
      name,
      name in wanted ? replacing(live[name], wanted[name]) : null,
    ]),
  );
}

/** Kubernetes treats a selector as one value, but a merge patch would keep the labels that someone added to it. */
export function withSelectorsRestored(
  live: unknown,
  wanted: JsonObject,
  owned: FieldSet | undefined,
): JsonObject {
  if (!owned) return wanted;
  const restored = Object.entries(filterEntries(wanted, (_, value) => isRecord(value))).map(
    ([name, value]) => [
      name,
      /selector$/i.test(name) && !owned[`f:${name}`]
        ? replacing(dig(live, name), value)
        : withSelectorsRestored(dig(live, name), value as JsonObject, owned[`f:${name}`]),
    ],
  );
  return { ...wanted, ...Object.fromEntries(restored) };
}
