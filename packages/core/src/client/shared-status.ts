import { dig, isRecord, type JsonObject, type KubeObject } from '@leafward/model';
import { type FieldSet, fieldsOfOthers, isItem, itemIdOf, membersOf } from './field-owners.ts';

/** Another manager has added this item. Editing a field of one that Leafward added does not make it theirs. */
const isAdded = (fields: FieldSet | undefined): boolean =>
  fields !== undefined && ('.' in fields || membersOf(fields).length === 0);

/** `wanted`, and beside it what others own of `live`. Where both have a value, `wanted` wins. */
function withOthersPart(wanted: unknown, live: unknown, others: FieldSet | undefined): unknown {
  if (!others || live === undefined) return wanted;
  const members = membersOf(others);
  if (members.length === 0) return wanted ?? live;
  if (Array.isArray(live)) {
    const items: readonly unknown[] = Array.isArray(wanted) ? wanted : [];
    const theirs = members
      .filter((member) => isAdded(others[member]))
      .map(itemIdOf)
      .filter((id) => !items.some((item) => isItem(item, id)));
    const kept = live.filter((item) => theirs.some((id) => isItem(item, id)));
    return kept.length > 0 ? [...items, ...kept] : wanted;
  }
  if (wanted !== undefined && !isRecord(wanted)) return wanted;
  const fields = members.map((member) => {
    const name = member.slice(2);
    return [name, withOthersPart(dig(wanted, name), dig(live, name), others[member])];
  });
  return { ...wanted, ...Object.fromEntries(fields) };
}

/**
 * The status to store: this one, with the fields that other managers own. Its conditions stand as given, and a
 * field that it sets to undefined goes whoever owns it.
 */
export function withOthersStatus(object: KubeObject, status: JsonObject): JsonObject {
  const others = fieldsOfOthers(object, 'status');
  if (membersOf(others).length === 0) return status;
  const decided = Object.entries(status).filter(
    ([name, value]) => value === undefined || name === 'conditions',
  );
  return { ...(withOthersPart(status, object.status, others) as JsonObject), ...Object.fromEntries(decided) };
}

export const isOthersCondition = (object: KubeObject, type: string): boolean =>
  isAdded(fieldsOfOthers(object, 'status')?.['f:conditions']?.[`k:${JSON.stringify({ type })}`]);
