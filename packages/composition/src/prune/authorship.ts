import { dig, digRecord, isRecord, type Manifest } from '@leafward/model';
import type { Edit } from './edit.ts';
import { changesBetween, type FieldChange, withChanges } from './own-spec.ts';

// An XRD that was wrong for a moment may have added or dropped a field that no render has seen it do, and any write
// stores that for good. The API server's record of who set each field still tells this from an edit.

/** An object as people write it, with its `managedFields`. */
export type Authored = Readonly<{ object: Manifest; managers: readonly unknown[] }>;

export const addsOrRemovesFields = ({ before, after }: Edit): boolean =>
  changesBetween(before, after).some((change) => change.before === undefined || change.after === undefined);

/** Undefined where the record does not reach: it was cleared, or it has a map above the field as one value. */
function isManaged({ managers }: Authored, path: readonly string[]): boolean | undefined {
  const keys = ['spec', ...path].map((field) => `f:${field}`);
  const sets = managers.map((entry) => digRecord(entry, 'fieldsV1'));
  if (sets.some((set) => dig(set, ...keys) !== undefined)) return true;
  const isLeaf = (node: unknown) => isRecord(node) && Object.keys(node).length === 0;
  const isWithinLeaf = sets.some((set) =>
    keys.some((_, i) => i > 1 && isLeaf(dig(set, ...keys.slice(0, i)))),
  );
  return sets.length === 0 || isWithinLeaf ? undefined : false;
}

/** `sources` are the claim, if there is one, and then the composite. */
function isXrdsDoing({ path, before, after }: FieldChange, sources: readonly Authored[]): boolean {
  const holder = sources.find(({ object }) => dig(object, 'spec', ...path) !== undefined);
  if (before === undefined) return !!holder && isManaged(holder, path) === false;
  return after === undefined && !holder && !!sources[0] && isManaged(sources[0], path) === true;
}

/** Puts on both sides a field that came although nobody set it, or went although somebody still does. */
export function authoredPartOf(edit: Edit, sources: readonly Authored[]): Edit {
  const byXrd = changesBetween(edit.before, edit.after).filter((change) => isXrdsDoing(change, sources));
  return { ...edit, before: withChanges(edit.before, byXrd) };
}
