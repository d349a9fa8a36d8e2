import { byCompositionName } from '@leafward/core';
import { groupKindOf, refKey } from '@leafward/model';
import type { Catalog } from '@leafward/model/api';
import { COMPOSITION, COMPOSITION_REVISION } from '@leafward/model/api';
import type { Context } from './context.ts';

/** A change to any revision is announced under its Composition's key. */
export const compositionTopic = (name: string): string => refKey({ ...COMPOSITION, name });

export const catalogOf = ({ lookup, compositions, revisions }: Context): Catalog => ({
  composition: (name) => lookup.cached(compositions, { ...COMPOSITION, name }),
  revision: (name) => lookup.cached(revisions, { ...COMPOSITION_REVISION, name }),
  compositions() {
    lookup.note(groupKindOf(COMPOSITION));
    return compositions.list();
  },
  revisionsOf(name) {
    lookup.note(compositionTopic(name));
    return revisions.find(byCompositionName, name);
  },
});
