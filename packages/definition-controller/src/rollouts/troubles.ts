import {
  type Blocker,
  type BlockerReason,
  blockersOf,
  type Condition,
  conditionOf,
  conditionsOf,
  describeWait,
  dig,
  isDeleting,
  isPaused,
  type KubeObject,
  membersOf,
  once,
  providerErrorOf,
  type Tree,
  waitOn,
} from '@leafward/model';

/** Something that keeps a composite from being healthy. */
export type Trouble = Readonly<{
  /** A fault does not pass by itself, a setback may, and a delay is to be expected. */
  severity: 'fault' | 'setback' | 'delay';
  reason: string;
  message: string;
  since: string;
}>;

export type Health = Readonly<{
  troubles: readonly Trouble[];
  /** Something in the tree whose status does not describe its present spec yet. */
  behind?: KubeObject;
  /** When anything in the tree last became Synced or Ready, in milliseconds. */
  changedAt: number;
}>;

const FAULTS: readonly BlockerReason[] = ['Error', 'PruneWithheld', 'Refused', 'Cycle'];
/** These say nothing about the revision. */
const REMARKS: readonly BlockerReason[] = ['NotComposed', 'SelectionIgnored'];

const verdictsOf = (object: KubeObject): Condition[] =>
  ['Synced', 'Ready'].flatMap((type) => conditionOf(object, type) ?? []);

/** An object that records no generation cannot show that it is behind. The soak is there for those. */
function isBehind(object: KubeObject): boolean {
  const seen = [dig(object, 'status'), ...conditionsOf(object)]
    .map((it) => dig(it, 'observedGeneration'))
    .filter((it) => typeof it === 'number');
  return seen.length > 0 && Math.max(...seen) < (object.metadata.generation ?? 0);
}

/** What a resource says of itself. After a restart, its composite's status may not have caught up with that. */
function blockersFromConditions(object: KubeObject): Blocker[] {
  const failed = verdictsOf(object).find(({ status }) => status === 'False');
  if (!failed) return [];
  const wait =
    failed.type === 'Synced'
      ? waitOn(object, 'ProviderError', providerErrorOf(object))
      : waitOn(object, 'NotReady', 'not ready');
  return [{ ...wait, since: failed.lastTransitionTime }];
}

const known = new WeakMap<Tree, Map<string, Health>>();

/** How a composite and everything beneath it stand. What was made from `stageStart` on may take its time. */
export const healthOf = (tree: Tree, stageStart: string): Health =>
  once(
    once(known, tree, () => new Map()),
    stageStart,
    () => examine(tree, stageStart),
  );

function examine(tree: Tree, stageStart: string): Health {
  const objects = membersOf(tree).filter((object) => !isPaused(object) && !isDeleting(object));
  const isAbout = ({ kind, name }: Blocker, object: KubeObject) =>
    kind === object.kind && name === object.metadata.name;
  const reported = blockersOf(tree.object).filter(({ reason }) => !REMARKS.includes(reason));
  // A composite's conditions only sum up its blockers, if it has any.
  const unreported = objects
    .filter((object) => !reported.some((it) => isAbout(it, object)))
    .filter((object) => blockersOf(object).every(({ reason }) => REMARKS.includes(reason)))
    .flatMap(blockersFromConditions);

  function severityOf(blocker: Blocker): Trouble['severity'] {
    if (FAULTS.includes(blocker.reason)) return 'fault';
    if (blocker.reason === 'ProviderError') return 'setback';
    const made = objects.find((object) => isAbout(blocker, object))?.metadata.creationTimestamp;
    return blocker.reason === 'NotReady' && made && made < stageStart ? 'setback' : 'delay';
  }

  const times = objects
    .flatMap(verdictsOf)
    .map(({ lastTransitionTime }) => Date.parse(lastTransitionTime) || 0);
  return {
    troubles: [...reported, ...unreported].map((blocker) => ({
      severity: severityOf(blocker),
      reason: blocker.reason,
      message: describeWait(blocker),
      since: Date.parse(blocker.since) ? blocker.since : stageStart,
    })),
    behind: objects.find(isBehind),
    changedAt: times.reduce((latest, time) => Math.max(latest, time), 0),
  };
}
