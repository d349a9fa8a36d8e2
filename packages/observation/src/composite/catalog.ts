import { byCompositionName } from '@leafward/core';
import { groupKindOf, refKey, selectionOf } from '@leafward/model';
import type { Catalog } from '@leafward/model/api';
import {
  admissionNameOf,
  COMPOSITION,
  COMPOSITION_REVISION,
  isUnderWay,
  rolloutsIn,
} from '@leafward/model/api';
import type { Context } from './context.ts';

/** A change to any revision is announced under its Composition's key. */
export const compositionTopic = (name: string): string => refKey({ ...COMPOSITION, name });

/** That a rollout lets this composite move. */
export const admissionTopic = (composition: string, admitted: string): string =>
  `${composition} admits ${admitted}`;

/** That the rollout of this revision is complete, which is news only to a composite that lacks the revision. */
export const completionTopic = (revision: string): string => `${revision} is rolled out`;

export type CatalogCaches = Pick<Context, 'compositions' | 'revisions' | 'rollouts'>;

/** `note` is given the topic of each thing that is looked at. */
export const catalogOf = (
  { compositions, revisions, rollouts }: CatalogCaches,
  note: (topic: string) => void = () => {},
): Catalog => ({
  composition(name) {
    note(compositionTopic(name));
    return compositions.get(name);
  },
  revision(name) {
    note(refKey({ ...COMPOSITION_REVISION, name }));
    return revisions.get(name);
  },
  compositions() {
    note(groupKindOf(COMPOSITION));
    return compositions.list();
  },
  revisionsOf(name) {
    note(compositionTopic(name));
    return revisions.find(byCompositionName, name);
  },
  rolloutRecord:
    rollouts &&
    ((name, composite) => {
      const record = rollouts.get(name);
      // Its making wakes all of the Composition's composites, so until then none needs a topic of its own.
      if (record) note(admissionTopic(name, admissionNameOf(composite)));
      const current = selectionOf(composite).compositionRevisionRef?.name;
      for (const { revision } of rolloutsIn(record).rollouts.filter(isUnderWay))
        if (revision !== current) note(completionTopic(revision));
      return record;
    }),
});
