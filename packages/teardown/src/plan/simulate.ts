import {
  ANNOTATION,
  controllerOf,
  type DeleteStep,
  digRecord,
  FINALIZER,
  filterEntries,
  finalizersOf,
  isDeleting,
  type KubeObject,
  keyOf,
  LABEL,
  type Manifest,
  neededBecause,
} from '@leafward/model';
import { isUsage } from '@leafward/model/api';
import { isXrd } from '../kinds.ts';
import type { Link } from '../order/edge.ts';
import { endsOf } from '../order/usages.ts';
import { isPartOfPackage } from '../packages/relations.ts';
import { progressOf, wasForeground } from '../progress.ts';
import { neededBy, usesOf } from '../situation.ts';
import type { Snapshot } from '../snapshot.ts';

export type Departure = Readonly<{
  object: KubeObject;
  released: boolean;
  /** It is released for the XRD's grace. */
  hasGrace?: boolean;
  essentials?: readonly KubeObject[];
}>;

/** A `before-delete` step, and the index of the first wave that waits for it. */
export type Run = Readonly<{ owner: KubeObject; step: DeleteStep; wave: number }>;

export type Simulated = Readonly<{
  waves: readonly (readonly Departure[])[];
  runs: readonly Run[];
  /** By UID: what an owner kept each child waiting for. */
  dependents: ReadonlyMap<string, readonly Link[]>;
  /** The cluster once nothing more moves. */
  end: Snapshot;
  /** What was to be deleted and is still there, outermost first. */
  left: readonly KubeObject[];
  /** By key: the target whose delete reaches each object first. */
  origins: ReadonlyMap<string, string>;
}>;

const edited = (object: KubeObject, metadata: Partial<KubeObject['metadata']>): KubeObject => ({
  ...object,
  metadata: { ...object.metadata, ...metadata },
});

const unbound = (object: KubeObject): KubeObject => ({
  ...edited(object, { ownerReferences: [] }),
  spec: { ...digRecord(object, 'spec'), claimRef: undefined },
});

const outliving = (object: KubeObject): KubeObject =>
  edited(object, { annotations: { ...object.metadata.annotations, [ANNOTATION.onOwnerDelete]: 'Release' } });

const pastSteps = (owner: KubeObject): KubeObject =>
  edited(owner, {
    annotations: { ...owner.metadata.annotations, [ANNOTATION.stepsSkipped]: owner.metadata.uid },
  });

const countUses = (snapshot: Snapshot, object: KubeObject) =>
  usesOf(snapshot, object).length +
  (isXrd(object) || isPartOfPackage(object) ? snapshot.contentsOf(object).length : 0);

/** A hold ends with the last of its uses. One for which no use is known stays. */
function liftHolds(before: Snapshot, after: Snapshot): Snapshot {
  const isFreed = (object: KubeObject) =>
    after
      .holdsOn(object)
      .map(({ reason }) => reason)
      .join() === 'InUse' &&
    countUses(before, object) > 0 &&
    countUses(after, object) === 0;
  const lifted = (object: KubeObject) =>
    edited(object, {
      labels: filterEntries(object.metadata.labels, (key) => key !== LABEL.held && key !== LABEL.inUse),
    });
  const unneeded = (object: KubeObject) =>
    neededBecause(object) && neededBy(before, object).length > 0 && neededBy(after, object).length === 0
      ? edited(object, {
          annotations: filterEntries(
            object.metadata.annotations,
            (key) => !key.startsWith(ANNOTATION.neededBecause),
          ),
        })
      : object;
  return after.with(after.objects.map((object) => unneeded(isFreed(object) ? lifted(object) : object)));
}

function afterWave(world: Snapshot, wave: readonly Departure[]): Snapshot {
  const departures = new Map(wave.map((departure) => [departure.object, departure]));
  const isGone = (object: KubeObject | undefined) => object && departures.get(object)?.released === false;
  const isCollected = (object: KubeObject) =>
    isUsage(object) && !controllerOf(object) && isGone(world.get(endsOf(object).by));
  const kept = new Set(wave.flatMap(({ essentials = [] }) => essentials));
  const remaining = world.objects
    .filter((object) => !isGone(object) && !isCollected(object))
    .map((object) =>
      departures.has(object) ? unbound(object) : kept.has(object) ? outliving(object) : object,
    );
  return liftHolds(world, world.with(remaining));
}

/** Plays a delete through, on the footing that whatever is deleted and waits for nothing goes in one wave. */
export function simulate(
  start: Snapshot,
  targets: KubeObject | readonly KubeObject[],
  foreground: boolean,
): Simulated {
  const keys = [targets].flat().map(keyOf);
  const origins = new Map(keys.map((key) => [key, key]));
  /** By key: whether in the foreground. A refused delete stays in here, since a cascade sends it again. */
  const requested = new Map(keys.map((key) => [key, foreground]));
  const accepted = new Set<string>();
  const dependents = new Map<string, readonly Link[]>();
  const waves: Departure[][] = [];
  const runs: Run[] = [];
  const isDeleted = (object: Manifest) => isDeleting(object) || accepted.has(keyOf(object));
  let world = start;

  function nextWave(): Departure[] {
    const wave = new Map<KubeObject, Departure>();
    const stepping = new Set<KubeObject>();
    const request = (object: KubeObject, inForeground: boolean) =>
      requested.set(keyOf(object), requested.get(keyOf(object)) || inForeground);
    for (const [key, inForeground] of requested) {
      const object = world.at(key);
      if (!object) requested.delete(key);
      if (!object || (!isDeleting(object) && !accepted.has(key) && world.holdsOn(object).length > 0))
        continue;
      accepted.add(key);
      const progress = progressOf(world, object, inForeground || wasForeground(object), isDeleted);
      if (progress.runs && !progress.stalled) {
        stepping.add(object);
        runs.push(...progress.runs.map((step) => ({ owner: object, step, wave: waves.length })));
      }
      for (const [uid, links] of progress.wave?.dependents ?? [])
        dependents.set(uid, dependents.get(uid) ?? links);
      for (const reached of [
        ...progress.steps.map((step) => step.object),
        ...progress.awaits.filter(isDeleting),
      ])
        if (!origins.has(keyOf(reached))) origins.set(keyOf(reached), origins.get(key) ?? key);
      for (const step of progress.steps) {
        if (step.action === 'delete') request(step.object, step.propagation === 'Foreground');
        else
          wave.set(step.object, {
            object: step.object,
            released: true,
            hasGrace: progress.hasGrace,
            essentials: step.essentials,
          });
      }
      for (const awaited of progress.awaits.filter(isDeleting)) request(awaited, false);
      if (!progress.stalled && progress.awaits.length === 0) wave.set(object, { object, released: false });
    }
    if (stepping.size === 0) return [...wave.values()];
    world = world.with(world.objects.map((object) => (stepping.has(object) ? pastSteps(object) : object)));
    return nextWave();
  }

  // A release is one write, and what it frees goes in the same wave.
  let early: Departure[] = [];
  for (let wave = nextWave(); wave.length > 0; wave = nextWave()) {
    const releases = wave.filter(({ released }) => released);
    world = afterWave(world, releases.length > 0 ? releases : wave);
    if (releases.length === 0) waves.push([...early, ...wave]);
    early = releases.length > 0 ? [...early, ...releases] : [];
  }
  if (early.length > 0) waves.push(early);

  const terminating = (object: KubeObject) =>
    edited(object, {
      deletionTimestamp: '',
      finalizers: [...finalizersOf(object), ...(requested.get(keyOf(object)) ? [FINALIZER.foreground] : [])],
    });
  const end = world.with(
    world.objects.map((object) =>
      accepted.has(keyOf(object)) && !isDeleting(object) ? terminating(object) : object,
    ),
  );
  const left = [...requested.keys()].flatMap((key) => end.at(key) ?? []);
  return { waves, runs, dependents, end, origins, left };
}
