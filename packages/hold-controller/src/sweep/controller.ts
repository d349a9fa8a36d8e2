import {
  type Indexer,
  type Occasion,
  removeInOrder,
  startController,
  type Turn,
  triggerKeys,
} from '@leafward/core';
import {
  ANNOTATION,
  controllerOf,
  describeWait,
  isOwned,
  isRoutine,
  type KubeObject,
  keyOf,
  type Manifest,
  type OwnerReference,
  refOf,
  SEE_RESOURCES,
  sameKind,
  treeOf,
} from '@leafward/model';
import { COMPOSITION, USAGE_KINDS } from '@leafward/model/api';
import { byUsed, isXrd, ownerGone } from '@leafward/teardown';
import QuickLru from 'quick-lru';
import { filter, tap } from 'rxjs';
import type { Context } from '../context.ts';
import { LOOK_AGAIN_MS } from '../observe/observer.ts';
import { decideSweep, type Observed, type Orphan, type Plan, wasThereWhenOwnerLeft } from './decide.ts';
import { Origins } from './origins.ts';

const byController: Indexer = (object) => (isOwned(object) ? [controllerOf(object)?.uid ?? ''] : []);

/** Of an owner that nobody saw go, only its resources still say whose it was. */
function sweepOf(owner: Manifest, [first]: readonly KubeObject[]): Occasion {
  const { labels, creationTimestamp } = first?.metadata ?? {};
  const subject = { ...owner, metadata: { labels, creationTimestamp, ...owner.metadata } };
  return { action: 'Teardown', lineage: [subject], causeOf: () => ownerGone(refOf(owner)) };
}

/**
 * Tears down, in order, what is still held against the collector although its owner is gone. That takes an owner
 * reference, so it never touches what a restore or an orphan delete has left without one. A key is the owner's UID.
 */
export function startSweepController({ runtime, observer, lineage }: Context): void {
  const { client, events } = runtime;
  const startedAt = Date.now();
  const origins = new Origins(client);
  /** Owners as they last were. Without an entry the sweep is slower, since it allows for a restore. */
  const departed = new QuickLru<string, Readonly<{ owner: KubeObject; at: number }>>({ maxSize: 1_000 });

  // A generated CRD takes all its objects with it, so only a person deletes one that has lost its XRD. The revision
  // controller keeps a Composition's revisions for as long as they are in use.
  const isOursToSweep = (owner: OwnerReference) =>
    lineage.isRunHere(owner) || !(isXrd(owner) || sameKind(owner, COMPOSITION) || lineage.isLeafwards(owner));

  async function observe(uid: string, turn: Turn): Promise<(Observed & { owner: Manifest }) | undefined> {
    await turn.releaseWorkerWhile(observer.settled());
    const [first] = observer.find(byController, uid);
    const ref = first && controllerOf(first);
    if (!ref || lineage.ownerOf(first)?.metadata.uid === uid) return undefined;
    const served = await client.discovery.resolveAnyVersion(ref);
    const seen = departed.get(uid);
    // After a restore, the owner's CRD may be yet to come.
    if (!served && !seen) return undefined;
    const namespace = served?.namespaced ? first.metadata.namespace : undefined;
    const namesake = served && (await client.get({ ...ref, namespace }));
    if (namesake?.metadata.uid === uid) return undefined;
    if (namesake) turn.requeueAfter(LOOK_AGAIN_MS);

    const orphans: Orphan[] = [];
    for (const object of observer.find(byController, uid)) {
      const wasComposedHere =
        !wasThereWhenOwnerLeft(object, seen?.at) && (await origins.wasComposedHere(object));
      orphans.push({ object, wasComposedHere });
    }
    const { apiVersion, kind, name } = ref;
    // The owner's record of the sequencer's order went with it, but each resource carries its own place.
    const annotations = { [ANNOTATION.order]: SEE_RESOURCES };
    const owner = seen?.owner ?? { apiVersion, kind, metadata: { name, namespace, uid, annotations } };
    return { owner, orphans, namesake, ownerLeftAt: seen?.at, startedAt, now: Date.now() };
  }

  async function act({ children, doomed, requeueAfterMs }: Plan, owner: Manifest, turn: Turn): Promise<void> {
    if (requeueAfterMs) turn.requeueAfter(requeueAfterMs);
    if (doomed.size === 0) return;
    // Beside Crossplane, some of the kinds may be missing.
    const served = await Promise.all(USAGE_KINDS.map((kind) => client.discovery.resolveAnyVersion(kind)));
    const usageKinds = served.flatMap((kind) => kind ?? []);
    await Promise.all(usageKinds.map((kind) => observer.require(origins, kind)));
    const { waits } = await removeInOrder(
      client,
      {
        owner,
        children: children.map((object) => treeOf(object, (ref) => observer.resolve(ref))),
        doomed,
        usagesOf: (key) => usageKinds.flatMap((usageKind) => observer.find(byUsed, key, usageKind)),
        foreground: false,
      },
      (leaving) => runtime.records.keep(leaving, sweepOf(owner, children)),
    );
    for (const wait of waits.filter((wait) => !isRoutine(wait))) {
      const object = children.find(({ kind, metadata }) => kind === wait.kind && metadata.name === wait.name);
      const message = `${owner.kind} ${owner.metadata.name} is gone. ${describeWait(wait)}`;
      if (object) events.record(object, 'Warning', 'OwnerGone', message);
    }
    if (waits.some(({ reason }) => reason === 'Refused')) turn.requeueAfter(LOOK_AGAIN_MS);
  }

  const isKnown = (object: KubeObject) => observer.get(keyOf(object))?.metadata.uid === object.metadata.uid;
  const departures$ = observer.changes$.pipe(
    filter(({ object, deleted }) => deleted && lineage.isRunHere(object) && !isKnown(object)),
    // What came during a gap in the watch may be from a restore.
    tap(({ object, missedAfter }) =>
      departed.set(object.metadata.uid, { owner: object, at: missedAfter ?? Date.now() }),
    ),
  );
  const missingOwnerOf = (object: KubeObject) => {
    const owner = isOwned(object) ? controllerOf(object) : undefined;
    return owner && isOursToSweep(owner) && lineage.ownerOf(object)?.metadata.uid !== owner.uid
      ? [owner.uid]
      : [];
  };

  startController(runtime, {
    name: 'sweep',
    laneOf: () => '',
    triggers: [
      departures$.pipe(triggerKeys(({ object }) => [object.metadata.uid], 'background')),
      observer.changes$.pipe(triggerKeys(({ object }) => missingOwnerOf(object))),
      // The answer to a create, which shows where the object came from, can arrive after its watch event.
      client.created$.pipe(triggerKeys(missingOwnerOf)),
    ],
    observe,
    decide: (observed) => decideSweep(observed),
    act: (plan, { owner }, turn) => act(plan, owner, turn),
  });
}
