import { isUsage } from '@leafward/core/api';
import {
  isDeleting,
  type KubeObject,
  keyOf,
  listSome,
  type Manifest,
  type Propagation,
  parseKey,
  type Wait,
  waitOn,
} from '@leafward/core/objects';
import { indexBy } from './collections.ts';
import { outlivesOwner } from './fate.ts';
import { isGuard, isManaged, isProviderConfig } from './kinds.ts';
import { type Link, type Order, orderOf } from './order/order.ts';
import type { UsageIndex } from './order/usages.ts';
import { shortNameOf, type Tree } from './tree.ts';
import { holdOn, waitsOfDeleting } from './waits.ts';

export type Teardown = Readonly<{
  /** May be gone already. Its annotations carry the recorded order. */
  owner: Manifest;
  /** All its children, also those that stay. */
  children: readonly Tree[];
  /** The UIDs of those that must go. */
  doomed: ReadonlySet<string>;
  /** The UIDs of those that have another live owner. */
  shared: ReadonlySet<string>;
  usagesOf: UsageIndex;
  foreground: boolean;
}>;

export type Step =
  | Readonly<{ action: 'delete'; object: KubeObject; propagation: Propagation }>
  | Readonly<{ action: 'release'; object: KubeObject }>;

export type Wave = Readonly<{
  /** What may go now. */
  steps: readonly Step[];
  /** Why each of the other doomed children is still there, by its UID. */
  waits: ReadonlyMap<string, readonly Wait[]>;
  order: Order;
}>;

/**
 * Foreground costs a rate-limited round trip of the garbage collector, and would take a managed resource's
 * ProviderConfigUsage away before the resource is done with it.
 */
const mayOwnThings = (object: Manifest) =>
  !(isManaged(object) || isUsage(object) || isGuard(object) || isProviderConfig(object)) &&
  !(object.apiVersion === 'v1' && ['Secret', 'ConfigMap', 'Namespace'].includes(object.kind));

/** Decides what an owner does next about the children that must go. */
export function decideWave({ owner, children, doomed, shared, usagesOf, foreground }: Teardown): Wave {
  const order = orderOf(owner, children, usagesOf);
  const objects = new Map(children.map(({ object }) => [keyOf(object), object]));
  const linksTo = indexBy(order.links, ({ to }) => to);
  const stays = ({ from }: Link) => !doomed.has(objects.get(from)?.metadata.uid ?? '');
  const nameOf = (key: string) => {
    const object = objects.get(key);
    return object ? shortNameOf(object) : parseKey(key).name;
  };
  const names = (keys: readonly string[]) => listSome([...new Set(keys)].map(nameOf));

  function waitForDependents(object: KubeObject, isReleased: boolean): Wait | undefined {
    const all = linksTo.get(keyOf(object)) ?? [];
    // A Usage or a guard that is given up while its user stays is no loss to that user.
    const links = isReleased || isUsage(object) || isGuard(object) ? all.filter((link) => !stays(link)) : all;
    if (links.length === 0) return undefined;
    const cycle = order.cycles.get(keyOf(object));
    if (cycle) return waitOn(object, 'Cycle', `${names(cycle)} are declared to depend on each other`);
    const staying = links.find(stays);
    return staying
      ? waitOn(object, 'InUse', `in use by ${nameOf(staying.from)}, which stays (${staying.edge.via})`)
      : waitOn(object, 'DependentsRemain', `goes after ${names(links.map(({ from }) => from))}`);
  }

  const steps: Step[] = [];
  const waits = new Map<string, readonly Wait[]>();
  for (const object of objects.values()) {
    const { uid } = object.metadata;
    if (!doomed.has(uid)) continue;
    const isReleased = shared.has(uid) || outlivesOwner(object);
    if (isDeleting(object) && !isReleased) {
      waits.set(uid, waitsOfDeleting(object));
      continue;
    }
    const hold = isReleased ? undefined : holdOn(object, usagesOf);
    const wait = hold?.reason === 'Protected' ? hold : (waitForDependents(object, isReleased) ?? hold);
    const propagation = foreground && mayOwnThings(object) ? 'Foreground' : 'Background';
    if (wait) waits.set(uid, [wait]);
    else steps.push(isReleased ? { action: 'release', object } : { action: 'delete', object, propagation });
  }
  return { steps, waits, order };
}
