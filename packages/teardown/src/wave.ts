import {
  ANNOTATION,
  annotationOf,
  FINALIZER,
  hasFinalizer,
  isClaim,
  isCopyOfComposed,
  isDeleting,
  type KubeObject,
  keyOf,
  listSome,
  type Manifest,
  membersOf,
  neededBecause,
  type Propagation,
  type Tree,
  type Wait,
  waitOn,
} from '@leafward/model';
import { isUsage } from '@leafward/model/api';
import { indexBy } from './collections.ts';
import { outlivesOwner } from './fate.ts';
import { isGuard, isManaged, isProviderConfig } from './kinds.ts';
import type { Edge, Link } from './order/edge.ts';
import { type Order, orderOf, type Surroundings } from './order/order.ts';
import type { UsageIndex } from './order/usages.ts';
import { stepGateOf } from './steps.ts';
import { describeKey, shortNameOf } from './tree.ts';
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
  /** Set in a prune, where what depends on the owner as a whole keeps nothing. */
  ownerStays?: boolean;
  surroundings?: Surroundings;
  usagesOf: UsageIndex;
  foreground: boolean;
}>;

export type Step =
  | Readonly<{ action: 'delete'; object: KubeObject; propagation: Propagation }>
  /** `essentials`, such as its Namespace and its ProviderConfig, are first marked to outlive their owners too. */
  | Readonly<{ action: 'release'; object: KubeObject; essentials?: readonly KubeObject[] }>;

export type Wave = Readonly<{
  /** What may go now. */
  steps: readonly Step[];
  /** Why each of the other doomed children is still there, by its UID. */
  waits: ReadonlyMap<string, readonly Wait[]>;
  /** What has to go before each doomed child that is not yet deleted, by its UID. */
  dependents: ReadonlyMap<string, readonly Link[]>;
  order: Order;
}>;

/**
 * Foreground costs a rate-limited round trip of the garbage collector, and would take a managed resource's
 * ProviderConfigUsage away before the resource is done with it.
 */
const mayOwnThings = (object: Manifest) =>
  !(isManaged(object) || isUsage(object) || isGuard(object) || isProviderConfig(object)) &&
  !(object.apiVersion === 'v1' && ['Secret', 'ConfigMap', 'Namespace'].includes(object.kind));

/** A Usage or a guard that is given up while its user stays is no loss to that user. */
const servesNobody = (object: Manifest) => isUsage(object) || isGuard(object);

/**
 * A deleted Usage outlasts its user by itself, and then lifts its hold. So it is deleted along with the user,
 * and what it held goes with the hold, which keeps two round trips out of the gap between waves.
 */
function isLeftToUsage(
  link: Link,
  dependent: Manifest | undefined,
  object: Manifest,
  hold: Wait | undefined,
): boolean {
  const { from, to, source } = link.edge;
  const isDirect = source === 'usage' && link.from === from && link.to === to;
  if (!isDirect || !dependent || !isDeleting(dependent)) return false;
  return isUsage(dependent) ? !hold : isUsage(object) && hasFinalizer(object, FINALIZER.usage);
}

/**
 * The keys of what goes although a managed resource needs it. A need is only inferred, so it gives way if that
 * resource is to go too, and is itself waiting for what it needs.
 */
function overruledNeeds({ children, doomed, ownerStays }: Teardown, order: Order): Set<string> {
  if (order.contradictedNeeds.length === 0) return new Set();
  const leaving = new Set(
    children
      .filter(({ object }) => doomed.has(object.metadata.uid))
      .flatMap(membersOf)
      .map(keyOf),
  );
  return new Set(
    order.contradictedNeeds.flatMap(({ from, to }) => (!ownerStays || leaving.has(from) ? to : [])),
  );
}

/** One that says for itself what is to become of it is left to that. */
export const essentialsToKeep = (object: KubeObject, order: Order): KubeObject[] =>
  (outlivesOwner(object) ? order.essentialsOf(object) : []).filter(
    (essential) => !isDeleting(essential) && annotationOf(essential, ANNOTATION.onOwnerDelete) === undefined,
  );

/** Decides what an owner does next about the children that must go. */
export function decideWave(
  teardown: Teardown,
  order = orderOf(teardown.owner, teardown.children, teardown.usagesOf, teardown.surroundings),
): Wave {
  const { children, doomed, shared, usagesOf, foreground } = teardown;
  const objects = new Map(children.map(({ object }) => [keyOf(object), object]));
  const demandsTo = indexBy(order.demands, ({ to }) => to);
  const demandsOnOwner = teardown.ownerStays ? [] : order.demandsOnOwner;
  const stays = ({ from }: Link) => !doomed.has(objects.get(from)?.metadata.uid ?? '');
  const linksTo = indexBy([...order.links, ...order.nestedLinks.filter(stays)], ({ to }) => to);
  const nameOf = (key: string) => {
    const object = objects.get(key);
    return object ? shortNameOf(object) : describeKey(key);
  };
  const names = (keys: readonly string[]) => listSome([...new Set(keys)].map(nameOf));

  const overruled = overruledNeeds(teardown, order);
  const livesOn = (object: KubeObject) =>
    shared.has(object.metadata.uid) || outlivesOwner(object) || isCopyOfComposed(object);
  const gate = stepGateOf(
    children.filter(({ object }) => doomed.has(object.metadata.uid) && !livesOn(object)),
    order,
  );

  const waitForSteps = (object: KubeObject): Wait | undefined =>
    gate.bearers.length > 0 && !gate.exempt.has(keyOf(object))
      ? waitOn(object, 'DependentsRemain', `goes after the before-delete steps of ${names(gate.bearers)}`)
      : undefined;

  function waitForNeed(object: KubeObject): Wait | undefined {
    const cause = overruled.has(keyOf(object)) ? undefined : neededBecause(object);
    return cause ? waitOn(object, 'InUse', `still needed: ${cause}`) : undefined;
  }

  function waitFor(object: KubeObject, links: readonly Link[], demands: readonly Edge[]): Wait | undefined {
    const cycle = order.cycles.get(keyOf(object));
    if (cycle && links.length > 0) {
      return waitOn(object, 'Cycle', `${names(cycle)} are declared to depend on each other`);
    }
    const staying = links.find(stays);
    if (staying) {
      return waitOn(object, 'InUse', `in use by ${nameOf(staying.from)}, which stays (${staying.edge.via})`);
    }
    const keysOf = (arcs: readonly Readonly<{ from: string }>[]) => arcs.map(({ from }) => from);
    if (links.length > 0) return waitOn(object, 'DependentsRemain', `goes after ${names(keysOf(links))}`);
    return demands.length > 0 ? waitOn(object, 'InUse', `in use by ${names(keysOf(demands))}`) : undefined;
  }

  const steps: Step[] = [];
  const waits = new Map<string, readonly Wait[]>();
  const dependents = new Map<string, readonly Link[]>();
  for (const { object } of children) {
    const { uid } = object.metadata;
    if (!doomed.has(uid)) continue;
    const isReleased = livesOn(object);
    if (isDeleting(object) && !isReleased) {
      waits.set(uid, waitsOfDeleting(object));
      continue;
    }
    const yields = isReleased || servesNobody(object);
    const hold = isReleased ? undefined : (holdOn(object, usagesOf) ?? waitForNeed(object));
    const links = (linksTo.get(keyOf(object)) ?? []).filter(
      (link) => !(yields && stays(link)) && !isLeftToUsage(link, objects.get(link.from), object, hold),
    );
    const demands = yields ? [] : [...demandsOnOwner, ...(demandsTo.get(keyOf(object)) ?? [])];
    dependents.set(uid, [...links, ...demands.map((edge) => ({ from: edge.from, to: keyOf(object), edge }))]);
    const wait =
      hold?.reason === 'Protected' ? hold : (waitFor(object, links, demands) ?? hold ?? waitForSteps(object));
    // A composed claim would go at once in the background, and leave its dependencies no sign of what remains.
    const isAwaited =
      isClaim(object) && (order.awaited.has(keyOf(object)) || gate.bearers.includes(keyOf(object)));
    const propagation = (foreground || isAwaited) && mayOwnThings(object) ? 'Foreground' : 'Background';
    if (wait) waits.set(uid, [wait]);
    else if (isReleased)
      steps.push({ action: 'release', object, essentials: essentialsToKeep(object, order) });
    else steps.push({ action: 'delete', object, propagation });
  }
  return { steps, waits, dependents, order };
}
