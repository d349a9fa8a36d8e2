import {
  ANNOTATION,
  dig,
  digString,
  filterEntries,
  isBookkeeping,
  isHoldMark,
  isRecord,
  type JsonObject,
  LABEL,
  type Manifest,
  sameJson,
} from '@leafward/model';
import type { FieldDiff } from '../document.ts';
import { LAST_APPLIED } from '../files/kubectl.ts';

/** Stands where a value is known only later. */
export const LATER = Symbol('known only later');

/** What two versions of a value agree on, and `LATER` for the rest. */
export function agreed(a: unknown, b: unknown): unknown {
  if (sameJson(a, b)) return a;
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length)
    return a.map((it, i) => agreed(it, b[i]));
  if (!(isRecord(a) || isRecord(b)) || ![a, b].every((it) => isRecord(it) || it === undefined)) return LATER;
  const fields = Object.keys({ ...(a as object), ...(b as object) });
  return Object.fromEntries(fields.map((field) => [field, agreed(dig(a, field), dig(b, field))]));
}

const hasLater = (value: unknown): boolean =>
  value === LATER || (typeof value === 'object' && value !== null && Object.values(value).some(hasLater));

const subfield = (path: string, field: string): string =>
  /^[\w-]+$/.test(field) ? [path, field].filter(Boolean).join('.') : `${path}[${field}]`;

/** The items of two lists in pairs: by name if that tells them apart and their order stays, and else by position. */
function paired(before: readonly unknown[], after: readonly unknown[]): [string, unknown, unknown][] {
  for (const key of ['name', 'step']) {
    const [old = [], now = []] = [before, after].map((items) => items.map((it) => digString(it, key)));
    const areDistinct = [old, now].every(
      (ids) => !ids.includes(undefined) && new Set(ids).size === ids.length,
    );
    const keepsOrder = sameJson(
      old.filter((id) => now.includes(id)),
      now.filter((id) => old.includes(id)),
    );
    if (areDistinct && keepsOrder)
      return [...new Set([...old, ...now])].map((id) => [
        `${key}=${id}`,
        before[old.indexOf(id)],
        after[now.indexOf(id)],
      ]);
  }
  return Array.from({ length: Math.max(before.length, after.length) }, (_, i) => [
    `${i}`,
    before[i],
    after[i],
  ]);
}

/** Each field that differs. A list of plain values is one field. */
export function diffFields(before: unknown, after: unknown, path = ''): FieldDiff[] {
  if (sameJson(before, after)) return [];
  const sides = [before, after].filter((side) => side !== undefined);
  if (sides.every(isRecord)) {
    const fields = Object.keys({ ...(before as object), ...(after as object) }).sort();
    const inner = fields.flatMap((it) => diffFields(dig(before, it), dig(after, it), subfield(path, it)));
    if (inner.length > 0) return inner;
  } else if (sides.every(Array.isArray) && sides.flat().length > 0 && sides.flat().every(isRecord)) {
    const pairs = paired((before ?? []) as unknown[], (after ?? []) as unknown[]);
    return pairs.flatMap(([id, old, now]) => diffFields(old, now, `${path}[${id}]`));
  }
  const action = before === undefined ? 'add' : after === undefined ? 'remove' : 'change';
  return [{ field: path, action, before, ...(hasLater(after) ? { later: true } : { after }) }];
}

const TREE_LABELS: readonly string[] = [LABEL.composite, LABEL.claimName, LABEL.claimNamespace];

/** What controllers keep in the spec of a claim or composite. */
function withoutMachinery(spec: JsonObject): JsonObject {
  const { resourceRef, resourceRefs, claimRef, compositionRevisionRef, ...own } = spec;
  const pin = own.compositionUpdatePolicy === 'Manual' ? { compositionRevisionRef } : {};
  const crossplane = isRecord(own.crossplane) ? withoutMachinery(own.crossplane) : own.crossplane;
  return { ...own, ...pin, crossplane };
}

const unlessEmpty = (record: JsonObject) => (Object.keys(record).length > 0 ? record : undefined);

/** The part of an object that a plan speaks of: no status, and none of the controllers' bookkeeping. */
export function shownPartOf(object: Manifest, { isInstance = false, isNew = false } = {}): JsonObject {
  const { apiVersion, kind, status, metadata, ...rest } = object;
  const isShown = (key: string) =>
    !isBookkeeping(key) &&
    !isHoldMark(key) &&
    key !== LAST_APPLIED &&
    !(isNew && (TREE_LABELS.includes(key) || key === ANNOTATION.resourceName));
  const labels = filterEntries(metadata.labels, isShown);
  const annotations = filterEntries(metadata.annotations, isShown);
  const shown = filterEntries(
    { labels: unlessEmpty(labels), annotations: unlessEmpty(annotations) },
    (_, it) => !!it,
  );
  return {
    ...rest,
    metadata: unlessEmpty(shown),
    ...(isInstance && isRecord(rest.spec) && { spec: withoutMachinery(rest.spec) }),
  };
}

/** An item that comes or goes with its name is one entry, without its fields. */
export function withWholeItems(fields: readonly FieldDiff[]): FieldDiff[] {
  const items = fields.flatMap(({ field, action }) => {
    const [, item] = /^(.*\[(name|step)=[^\]]*\])\.\2$/.exec(field) ?? [];
    return item ? [{ field: item, action }] : [];
  });
  const outermostAround = ({ field }: FieldDiff) =>
    items.filter((it) => field.startsWith(it.field)).sort((a, b) => a.field.length - b.field.length)[0];
  return [...new Set(fields.map((diff) => outermostAround(diff) ?? diff))];
}
