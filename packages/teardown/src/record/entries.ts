import {
  ANNOTATION,
  annotationOf,
  isClaim,
  isComposite,
  isCopyOfComposed,
  isDeleteStep,
  isOnLeafwardRuntime,
  type KubeObject,
  membersOf,
  refOf,
  type Tree,
} from '@leafward/model';
import type { RecordedResource } from '@leafward/model/api';
import { fateOf, outlivesOwner } from '../fate.ts';
import { resourceNameOf } from '../tree.ts';
import { essentialsToKeep, type Teardown, type Wave } from '../wave.ts';

/** One object that is about to go, as a record would list it. */
export type Entry = Readonly<{
  resource: RecordedResource;
  /** It holds more than configuration, so it may not go unrecorded. */
  matters: boolean;
  /** Its request is the next to be sent. The fate of any other is only foreseen. */
  isNext: boolean;
}>;

/** What a wave means for the record. */
export type Leaving = Readonly<{
  entries: readonly Entry[];
  /** The UIDs of what was foreseen to go, and now stays along with a composite that is released. */
  spared?: readonly string[];
}>;

/** Leafward's runtime notes a thing before it makes it. Without that note, the name may well be someone else's. */
const madeNothing = (object: KubeObject) =>
  isOnLeafwardRuntime(object) && annotationOf(object, ANNOTATION.external) === undefined;

export function entryOf(object: KubeObject, fate?: RecordedResource['fate'], isNext = true): Entry {
  const ifDeleted = madeNothing(object) ? 'removed' : fateOf(object);
  const isParent = isComposite(object) || isClaim(object);
  return {
    resource: {
      ...refOf(object),
      uid: object.metadata.uid,
      resource: resourceNameOf(object),
      externalName: ifDeleted === 'removed' ? undefined : annotationOf(object, ANNOTATION.externalName),
      fate: fate ?? ifDeleted,
    },
    matters: ifDeleted !== 'removed' || (isParent && fate === 'released'),
    isNext,
  };
}

/**
 * All that an owner is giving up, down through nested composites, so that one record serves a whole tree. A composed
 * claim has its own delete policy, grace and namespace, and so its own record.
 */
export function leavingIn({ children, doomed, shared }: Teardown, wave: Wave): Leaving {
  const going = children.filter(({ object }) => doomed.has(object.metadata.uid));
  const next = new Map(wave.steps.map(({ object, action }) => [object.metadata.uid, action]));
  const essentials = new Set(going.flatMap(({ object }) => essentialsToKeep(object, wave.order)));
  const isReleased = (object: KubeObject) =>
    shared.has(object.metadata.uid) || outlivesOwner(object) || essentials.has(object);

  function entriesIn({ object, children: beneath }: Tree): Entry[] {
    // Someone's copy was never Leafward's to keep.
    if (isCopyOfComposed(object)) return [];
    const action = next.get(object.metadata.uid);
    if (action ? action === 'release' : isReleased(object)) return [entryOf(object, 'released', !!action)];
    // A `before-delete` step appears after the tree's record, and both owners would add it at the same moment.
    const foreseen = isClaim(object) ? [] : beneath.filter((child) => !isDeleteStep(child.object));
    return [entryOf(object, undefined, !!action), ...foreseen.flatMap(entriesIn)];
  }
  const released = going.filter(({ object }) => next.get(object.metadata.uid) === 'release');
  return {
    entries: going.flatMap(entriesIn),
    spared: released.flatMap((tree) => tree.children.flatMap(membersOf)).map(({ metadata }) => metadata.uid),
  };
}
