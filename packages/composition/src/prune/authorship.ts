import { CLAIM_MANAGER, dig, type Manifest, managersOfField } from '@leafward/model';
import type { Edit } from './edit.ts';
import { changesBetween, type FieldChange, withChanges } from './own-spec.ts';

// An XRD that was wrong for a moment may have added or dropped a field that no render has seen it do, and any write
// stores that for good. The API server's record of who set each field still tells this from an edit.

/** An object as people write it, with its `managedFields`. */
export type Authored = Readonly<{ object: Manifest; managers: readonly unknown[] }>;

export const addsOrRemovesFields = ({ before, after }: Edit): boolean =>
  changesBetween(before, after).some((change) => change.before === undefined || change.after === undefined);

export type Authors = Readonly<{ composite: Authored; claim: Authored | undefined }>;

/** What a claim has passed down to its composite was not set there by anyone. */
const isSetByAnyone = ({ managers }: Authored, path: readonly string[]): boolean =>
  managersOfField(managers, ['spec', ...path]).some((manager) => manager !== CLAIM_MANAGER);

/** A new field is no edit unless its author can be shown. */
function isUnauthored({ path, before, after }: FieldChange, { composite, claim }: Authors): boolean {
  const holder = [claim, composite].find((it) => dig(it?.object, 'spec', ...path) !== undefined);
  if (before === undefined) return !holder || !isSetByAnyone(holder, path);
  return after === undefined && (!!holder || isSetByAnyone(claim ?? composite, path));
}

/** Puts on both sides a field that came although nobody set it, or went although somebody still does. */
export function authoredPartOf(edit: Edit, authors: Authors): Edit {
  const byXrd = changesBetween(edit.before, edit.after).filter((change) => isUnauthored(change, authors));
  return { ...edit, before: withChanges(edit.before, byXrd) };
}
