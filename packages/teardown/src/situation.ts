import {
  connectionSecretOf,
  groupKindOf,
  isClaim,
  isComposite,
  isDeleting,
  isOwned,
  type KubeObject,
  keyOf,
  membersOf,
  refKey,
  type Tree,
} from '@leafward/model';
import { indexBy, perObject } from './collections.ts';
import { isUsageInForce, outlastsOwnDelete, refusesSubject } from './holders.ts';
import { inferEdges } from './infer/infer.ts';
import { isLeafwardKind, isProviderConfig } from './kinds.ts';
import { type NeedLookup, needsOf } from './needs.ts';
import type { Link } from './order/edge.ts';
import { type Order, ordersOf } from './order/order.ts';
import { endsOf, guardSpecOf } from './order/usages.ts';
import { otherOwnersOf } from './owners.ts';
import { holdersOfPackage } from './packages/removal.ts';
import { recordedUserOf, type Snapshot } from './snapshot.ts';
import { decideWave, type Wave } from './wave.ts';

/** Something that keeps an object in use. `user` is absent where a Usage gives only a reason. */
export type Use = Readonly<{ user?: KubeObject; through?: KubeObject }>;

/** By key, the managed resources that cannot be deleted without an object, by the hold controller's own rule. */
const neededIn = perObject((snapshot: Snapshot) => {
  const { objects } = snapshot;
  const writers = indexBy(objects, (object) => {
    const secret = connectionSecretOf(object);
    return secret && refKey(secret);
  });
  const records = objects.filter((object) => isProviderConfig(object) || recordedUserOf(object));
  const kinds = [...indexBy(records, groupKindOf).values()].flatMap((all) => all.slice(0, 1));
  const lookup: NeedLookup = {
    kinds: kinds.map(({ apiVersion, kind, metadata }) => ({
      apiVersion,
      kind,
      namespaced: !!metadata.namespace,
    })),
    get: (ref) => snapshot.get(ref),
    writersOf: (secret) => writers.get(refKey(secret)) ?? [],
    rootOf: (object) => snapshot.rootOf(object),
  };
  const resources = objects.filter(
    (object) => isLeafwardKind(object) || (isOwned(object) && !isComposite(object)),
  );
  return indexBy(resources, (resource) => needsOf(resource, lookup).map(({ target }) => refKey(target)));
});

/** Other providers' resources, for which the object has the mark that keeps off the collectors. */
export const neededBy = (snapshot: Snapshot, object: KubeObject): KubeObject[] =>
  (neededIn(snapshot).get(keyOf(object)) ?? []).filter((resource) => !isLeafwardKind(resource));

const ownReferencesIn = perObject((snapshot: Snapshot) => {
  const edges = inferEdges(snapshot.objects.filter(isLeafwardKind));
  return indexBy(
    edges.filter(({ source }) => source === 'reference'),
    ({ to }) => to,
  );
});

/** Leafward's own managed resources that need the object, or refer to it. */
export const ownUsersOf = (snapshot: Snapshot, object: KubeObject): KubeObject[] => [
  ...(neededIn(snapshot).get(keyOf(object)) ?? []).filter(isLeafwardKind),
  ...(ownReferencesIn(snapshot).get(keyOf(object)) ?? []).flatMap(({ from }) => snapshot.at(from) ?? []),
];

const heedsGuards = (subject: KubeObject) =>
  isClaim(subject) || isComposite(subject) || isLeafwardKind(subject);

/** What a deleted guard waits for, although its subject is not deleted. */
export function outlastedBy(snapshot: Snapshot, guard: KubeObject): KubeObject[] {
  const subject = snapshot.get(guardSpecOf(guard).subject);
  const above = snapshot.lineageOf(guard).slice(0, -1);
  const hasLiveComposite = above.length > 0 && !above.some(isDeleting);
  const lasts =
    subject && outlastsOwnDelete({ guard, subject, heedsFinalizer: heedsGuards(subject), hasLiveComposite });
  return lasts ? snapshot.dependentsOf(guard) : [];
}

/** Everything in the snapshot that keeps the object in use. */
export function usesOf(snapshot: Snapshot, object: KubeObject): Use[] {
  const usages = snapshot
    .usagesOf(keyOf(object))
    .filter((usage) => isUsageInForce(usage))
    .flatMap((usage) => snapshot.at(keyOf(usage)) ?? []);
  const blocking = snapshot.guardsOf(object).filter((guard) => refusesSubject(guard, heedsGuards(object)));
  return [
    ...usages.map((through) => ({ user: snapshot.get(endsOf(through).by), through })),
    ...blocking.flatMap((through) => snapshot.dependentsOf(through).map((user) => ({ user, through }))),
    ...[
      ...snapshot.recordedUsersOf(object),
      ...ownUsersOf(snapshot, object),
      ...holdersOfPackage(snapshot, object),
    ].map((user) => ({ user })),
  ];
}

export type WaveRequest = Readonly<{
  owner: KubeObject;
  /** Which children must go. By default, all. */
  dooms?(child: KubeObject): boolean;
  foreground?: boolean;
}>;

/** Asks the controller's own decision what an owner in a snapshot would do next. */
export function waveIn(snapshot: Snapshot, { owner, dooms, foreground = false }: WaveRequest): Wave {
  const { children } = snapshot.treeOf(owner);
  const going = children.filter(({ object }) => dooms?.(object) ?? true);
  const leaving = new Set([owner, ...going.flatMap(membersOf)].map(({ metadata }) => metadata.uid));
  const isShared = ({ object }: Tree) =>
    !isDeleting(object) &&
    otherOwnersOf(object, leaving).some((other) => {
      const ref = { ...other, namespace: object.metadata.namespace };
      const found = snapshot.get(ref);
      return snapshot.isHidden(ref) || (found?.metadata.uid === other.uid && !isDeleting(found));
    });
  const uidsOf = (trees: readonly Tree[]) => new Set(trees.map(({ object }) => object.metadata.uid));
  return decideWave(
    {
      owner,
      ownerStays: dooms !== undefined,
      children,
      doomed: uidsOf(going),
      shared: uidsOf(going.filter(isShared)),
      usagesOf: snapshot.usagesOf,
      foreground,
    },
    orderIn(snapshot, owner),
  );
}

const ordersIn = perObject((snapshot: Snapshot) => {
  const roots = new Set(snapshot.objects.map((object) => snapshot.rootOf(object)));
  const trees = [...roots].map((root) => snapshot.treeOf(root));
  return ordersOf(trees, snapshot.usagesOf);
});

export const orderIn = (snapshot: Snapshot, owner: KubeObject): Order => ordersIn(snapshot)(owner);

/** Every edge that orders two of the owner's children, or something within each. */
export function linksIn(snapshot: Snapshot, owner: KubeObject): Link[] {
  const { links, nestedLinks } = orderIn(snapshot, owner);
  return [...links, ...nestedLinks];
}
