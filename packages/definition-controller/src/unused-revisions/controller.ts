import {
  byCompositionName,
  type Change,
  type Runtime,
  skipInitial,
  startController,
  triggerKeys,
} from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  isDeleting,
  isOwned,
  type Kind,
  sameKind,
  selectionOf,
} from '@leafward/model';
import {
  COMPOSITION,
  COMPOSITION_REVISION,
  COMPOSITION_ROLLOUT,
  definitionOf,
  formerCompositeOf,
  historyOf,
  keptRevisionsOf,
  RELEASED_KINDS,
  revisionNumberOf,
  rolloutsIn,
  XRD,
} from '@leafward/model/api';
import { filter } from 'rxjs';
import { decide, type Observed } from './decide.ts';

/** A revision that comes from a backup has the mark of its former UID, or else lacks the hold. */
const isMadeByEdit = ({ object, previous, deleted }: Change) =>
  !previous &&
  !deleted &&
  revisionNumberOf(object) > 1 &&
  isOwned(object) &&
  !annotationOf(object, ANNOTATION.uid);

/**
 * Removes a Composition's old revisions. It acts only after an edit, because while a backup is being restored, a
 * revision may be there before the claim that is pinned to it. Its keys are the names of Compositions.
 */
export async function startUnusedRevisionController(runtime: Runtime): Promise<void> {
  const { client } = runtime;
  const watches = runtime.watches();
  const [compositions, revisions, records, xrds] = await Promise.all([
    watches.synced(COMPOSITION),
    watches.synced(COMPOSITION_REVISION),
    watches.synced(COMPOSITION_ROLLOUT),
    watches.synced(XRD),
  ]);

  async function observe(name: string): Promise<Observed | undefined> {
    const composition = compositions.get(name);
    const history = historyOf(name, revisions.find(byCompositionName, name));
    if (!composition || isDeleting(composition) || history.length <= keptRevisionsOf(composition)) return;
    const types = history.map((it) => COMPOSITION_REVISION.parse(it).spec.compositeTypeRef);
    const definitions = xrds
      .list()
      .map(definitionOf)
      .filter(({ composite }) => types.some((type) => sameKind(type, composite)));
    // Without its XRD, there is no telling who uses a revision.
    if (!types.every((type) => definitions.some(({ composite }) => sameKind(type, composite)))) return;
    // A cache never proves absence. A claim counts too: its composite may be yet to be made.
    const kinds = definitions.flatMap(({ composite, claim }) => (claim ? [composite, claim] : [composite]));
    const listAll = async (all: readonly Kind[]) =>
      (await Promise.all(all.map((kind) => client.list(kind)))).flatMap(({ objects }) => objects);
    const [live, released] = await Promise.all([listAll(kinds), listAll(RELEASED_KINDS)]);
    return {
      composition,
      history,
      record: rolloutsIn(records.get(name)),
      selections: [...live, ...released.map(formerCompositeOf)].map(selectionOf),
      defaultSelectors: definitions.flatMap(({ spec }) => spec.defaultCompositionRevisionSelector ?? []),
    };
  }

  startController(runtime, {
    name: 'unused-revision',
    triggers: [
      revisions.changes$.pipe(
        skipInitial(),
        filter(isMadeByEdit),
        triggerKeys(({ object }) => byCompositionName(object), 'background'),
      ),
    ],
    observe,
    decide,
    async act(unused) {
      for (const revision of unused) await client.delete(revision);
    },
  });
}
