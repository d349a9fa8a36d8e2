import { type Indexer, removeInOrder, type ServedApis, type Turn } from '@leafward/core';
import {
  connectionSecretOf,
  controllerOf,
  describeWait,
  groupKindOf,
  inventoryOf,
  isOwned,
  isRoutine,
  type KubeObject,
  keyOf,
  type Manifest,
  type OwnerReference,
  refKey,
  type Tree,
} from '@leafward/model';
import { USAGE_KINDS } from '@leafward/model/api';
import { byUsed } from '@leafward/teardown';
import QuickLru from 'quick-lru';
import type { Context } from '../context.ts';
import { LOOK_AGAIN_MS } from '../engine/holds.ts';
import { RestoreGrace } from './restore-grace.ts';

const byController: Indexer = (object) => (isOwned(object) ? [controllerOf(object)?.uid ?? ''] : []);

/**
 * Tears down, in order, what is still held against the collector although its owner is gone. That takes an
 * owner reference, so it never touches what a restore or an orphan delete has left without one.
 */
export function sweepOrphans({ runtime, observer, lineage }: Context, { serving }: ServedApis): void {
  const { client, events } = runtime;
  const grace = new RestoreGrace(client);
  /** Owners as they last were, with the order that they recorded. */
  const departed = new QuickLru<string, Readonly<{ owner: KubeObject; at: number }>>({ maxSize: 1_000 });

  // A generated CRD takes all its objects with it, so only a person deletes one that has lost its XRD.
  const isXrd = (owner: OwnerReference) =>
    serving.xrdKinds.some((kind) => groupKindOf(kind) === groupKindOf(owner));
  const isOursToSweep = (owner: OwnerReference) =>
    lineage.isRunHere(owner) || !(isXrd(owner) || lineage.isLeafwards(owner));

  const treeOf = (object: KubeObject, above: readonly string[] = []): Tree => {
    const { uid } = object.metadata;
    const children = above.includes(uid) ? [] : observer.find(byController, uid);
    return { object, children: children.map((child) => treeOf(child, [...above, uid])) };
  };

  /** Beside Crossplane, some of the kinds may be missing. */
  async function servedUsageKinds() {
    const served = await Promise.all(USAGE_KINDS.map((kind) => client.discovery.resolveAnyVersion(kind)));
    const kinds = served.flatMap((kind) => kind ?? []);
    await Promise.all(kinds.map((kind) => observer.require(sweepOrphans, kind)));
    return kinds;
  }

  async function reconcile(uid: string, turn: Turn): Promise<void> {
    await turn.releaseWorkerWhile(observer.settled());
    const [first] = observer.find(byController, uid);
    const ref = first && controllerOf(first);
    if (!ref || lineage.ownerOf(first)?.metadata.uid === uid) return;
    const served = await client.discovery.resolveAnyVersion(ref);
    // A kind that is not served may still have objects in storage.
    if (!served && !departed.has(uid)) return;
    const namespace = served?.namespaced ? first.metadata.namespace : undefined;
    const live = served && (await client.get({ ...ref, namespace }));
    if (live?.metadata.uid === uid) return;

    // A namesake that lists a resource is about to adopt it.
    const listed = new Set(live && [...inventoryOf(live), connectionSecretOf(live) ?? []].flat().map(refKey));
    const orphans = observer.find(byController, uid).filter((object) => !listed.has(keyOf(object)));
    if (live) turn.requeueAfter(LOOK_AGAIN_MS);
    const doomed = new Set<string>();
    for (const object of orphans) {
      const msLeft = await grace.msLeft(object, departed.get(uid)?.at);
      if (msLeft > 0) turn.requeueAfter(msLeft);
      else doomed.add(object.metadata.uid);
    }
    if (doomed.size === 0) return;

    const { apiVersion, kind, name } = ref;
    const owner: Manifest = departed.get(uid)?.owner ?? {
      apiVersion,
      kind,
      metadata: { name, namespace, uid },
    };
    const usageKinds = await servedUsageKinds();
    const { waits } = await removeInOrder(client, {
      owner,
      children: orphans.map((object) => treeOf(object)),
      doomed,
      usagesOf: (key) => usageKinds.flatMap((usageKind) => observer.find(byUsed, key, usageKind)),
      foreground: false,
    });
    for (const wait of waits.filter((wait) => !isRoutine(wait))) {
      const object = orphans.find(({ kind, metadata }) => kind === wait.kind && metadata.name === wait.name);
      if (object)
        events.record(object, 'Warning', 'OwnerGone', `${kind} ${name} is gone. ${describeWait(wait)}`);
    }
    if (waits.some(({ reason }) => reason === 'Refused')) turn.requeueAfter(LOOK_AGAIN_MS);
  }

  const queue = runtime.controller('sweep', { reconcile, laneOf: () => '' });

  observer.changes$.subscribe(({ object, deleted }) => {
    if (deleted && lineage.isRunHere(object) && !observer.get(keyOf(object))) {
      departed.set(object.metadata.uid, { owner: object, at: Date.now() });
      queue.add(object.metadata.uid, 'background');
    }
    const owner = isOwned(object) ? controllerOf(object) : undefined;
    if (owner && isOursToSweep(owner) && lineage.ownerOf(object)?.metadata.uid !== owner.uid)
      queue.add(owner.uid);
  });
}
