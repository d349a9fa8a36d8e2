import {
  ANNOTATION,
  annotationList,
  claimRefOf,
  controllerOf,
  describe,
  dig,
  digArray,
  digRecord,
  digString,
  filterEntries,
  groupOf,
  inventoryOf,
  isDeleting,
  isOwnedBy,
  type JsonObject,
  type KubeObject,
  keyOf,
  machineryOf,
  refKey,
  refOf,
  sameJson,
} from '@leafward/model';
import type { Change } from './history.ts';
import { resourceNameOf, type World } from './world.ts';

// P9, judged without the product's own decision: from who wrote what, and from what the test has stated.

/** By resource name: whether the spec of the top-level claim or composite asks for that resource. */
export type Wishes = ReadonlyMap<string, (spec: JsonObject) => unknown>;

const STOCK_GROUP = /^[^.]*$|\.k8s\.io$/;
const STOCK_DATA =
  /Bucket|Snapshot|^(CustomResourceDefinition|Namespace|PersistentVolume(Claim)?|Secret|StatefulSet)$/;
const CUSTOM_CONFIGURATION = /^((Cluster)?(ProviderConfig|Usage)|DeletionGuard|EnvironmentConfig)$/;

export const isConfiguration = (object: KubeObject): boolean =>
  STOCK_GROUP.test(groupOf(object)) ? !STOCK_DATA.test(object.kind) : CUSTOM_CONFIGURATION.test(object.kind);

export function isKeptByPolicy(object: KubeObject): boolean {
  const actions = digArray(object, 'spec', 'managementPolicies');
  return actions.length > 0 && !actions.includes('*')
    ? !actions.includes('Delete')
    : /^(Orphan|Retain)$/.test(digString(object, 'spec', 'deletionPolicy') ?? '');
}

const holdsData = (object: KubeObject) => !isConfiguration(object) && !isKeptByPolicy(object);

const ownerOf = (object: KubeObject, world: World) =>
  world.parentOf(object) ?? (claimRefOf(object) && world.partnerOf(object));

/** The keys of the top-level composite and of its claim, which may have gone since. */
function topOf(object: KubeObject, world: World): string[] {
  const line = [object];
  for (const member of line) {
    const owner = ownerOf(member, world);
    if (owner && !line.includes(owner)) line.push(owner);
  }
  const top = line[line.findLastIndex((it) => resourceNameOf(it)) + 1];
  return top ? [refOf(top), claimRefOf(top) ?? []].flat().map(refKey) : [];
}

const ownSpecOf = (object: KubeObject) =>
  filterEntries(digRecord(object, 'spec'), (field) => !/^(composit|crossplane$|resourceRef)/.test(field));

/** The fields of its own spec that a change has set or removed, each with its new value. */
function editsIn({ before, object }: World['steps'][number]): string[] {
  const [earlier, later] = [ownSpecOf(before ?? object), ownSpecOf(object)];
  return Object.keys({ ...earlier, ...later })
    .filter((field) => !sameJson(earlier[field], later[field]))
    .map((field) => JSON.stringify([field, later[field]]));
}

/** Leafward decides on a resource when it lists it, and an edit can land between that write and the create. */
function stepsSinceDecided(
  object: KubeObject,
  topKey: string | undefined,
  world: World,
  isAskedFor: (top: KubeObject) => unknown,
): World['steps'] {
  const birth = world.steps.length - world.stepsSince(object).length;
  const lists = (owner: KubeObject | undefined) =>
    !!owner && isOwnedBy(object, owner) && inventoryOf(owner).some((ref) => refKey(ref) === keyOf(object));
  const earlier = world.steps.slice(0, birth);
  const listing = earlier.findLastIndex(
    (it) => it.actor === 'leafward' && lists(it.object) && !lists(it.before),
  );
  const namesake = earlier.findLastIndex((it) => keyOf(it.object) === keyOf(object));
  const top = earlier.findLast((it) => keyOf(it.object) === topKey)?.object;
  const wasTakenBack = top && isAskedFor(top);
  return world.steps.slice(listing > namesake && !wasTakenBack ? listing + 1 : birth);
}

function wasDroppedByEdit(object: KubeObject, world: World, wishes: Wishes): boolean {
  const top = topOf(object, world);
  const asksFor = wishes.get(resourceNameOf(object) ?? '');
  const isOfTop = (change: Change) => top.includes(keyOf(change.object));
  const since = stepsSinceDecided(object, top[0], world, (it) => asksFor?.(ownSpecOf(it))).filter(isOfTop);
  // An edit of the claim may still be on its way to the composite when the resource is made.
  const passedDown = since.filter(({ actor }) => actor === 'leafward').flatMap(editsIn);
  const onTheirWay = world.steps.filter(
    (it) => isOfTop(it) && editsIn(it).some((edit) => passedDown.includes(edit)),
  );
  return [...since, ...onTheirWay].some(({ actor, before, object: after }) => {
    if (actor !== 'other' || !before) return false;
    const [earlier, later] = [ownSpecOf(before), ownSpecOf(after)];
    if (asksFor) return asksFor(earlier) && !asksFor(later);
    return before.metadata.generation !== after.metadata.generation && !sameJson(earlier, later);
  });
}

const wasApproved = (object: KubeObject, world: World): boolean =>
  world
    .stepsSince(object)
    .some(
      ({ actor, object: written }) =>
        actor === 'other' &&
        written.metadata.uid === controllerOf(object)?.uid &&
        annotationList(written, ANNOTATION.pruneApproved).includes(object.metadata.uid),
    );

function isListed(object: KubeObject, owner: KubeObject, world: World): boolean {
  const name = digString(machineryOf(owner), 'compositionRef', 'name');
  const asRegExp = (glob: string) =>
    new RegExp(`^${glob.replace(/\W/g, (it) => ({ '*': '.*', '?': '.' })[it] ?? `\\${it}`)}$`);
  return world.steps
    .filter((step) => step.object.kind === 'Composition' && step.object.metadata.name === name)
    .flatMap((step) => annotationList(step.object, ANNOTATION.prune))
    .some((glob) => asRegExp(glob).test(resourceNameOf(object) ?? ''));
}

/** Someone deleted its namespace or its XRD, or the object itself or a guard's subject while a hold stood. */
function followsAnotherDelete(object: KubeObject, world: World): boolean {
  const { name, namespace } = object.metadata;
  return world.steps.some(({ object: other }) => {
    const spec = digRecord(other, 'spec');
    if (other.kind === 'Namespace') return other.metadata.name === namespace && isDeleting(other);
    if (other.kind === 'DeletionGuard') return dig(spec, 'strategy') === 'Cascading';
    if (other.kind === 'CompositeResourceDefinition')
      return isDeleting(other) && dig(spec, 'group') === groupOf(object);
    return dig(spec, 'replayDeletion') === true && dig(spec, 'of', 'resourceRef', 'name') === name;
  });
}

/** Someone else made it beside a composed resource of the same role, and no inventory has ever listed it. */
function isHandMadeCopy(object: KubeObject, world: World): boolean {
  const [birth] = world.stepsSince(object);
  const owner = controllerOf(object)?.uid;
  if (!owner || !resourceNameOf(object) || birth?.actor !== 'other') return false;
  const inventories = world.steps
    .filter((step) => step.object.metadata.uid === owner)
    .flatMap((step) => inventoryOf(step.object));
  const isThis = (ref: { name: string; namespace?: string }) =>
    ref.name === object.metadata.name && ref.namespace === object.metadata.namespace;
  const isOriginal = ({ actor, object: other }: Change) =>
    actor === 'leafward' &&
    controllerOf(other)?.uid === owner &&
    resourceNameOf(other) === resourceNameOf(object);
  return !inventories.some(isThis) && world.steps.some(isOriginal);
}

export const wasPruneAskedFor = (
  object: KubeObject,
  owner: KubeObject,
  world: World,
  wishes: Wishes,
): boolean =>
  isListed(object, owner, world) || wasApproved(object, world) || wasDroppedByEdit(object, world, wishes);

/** For a change by which Leafward or the collector starts a deletion: why that is a loss, if it is one. */
export function dataLossIn({ object, actor }: Change, world: World, wishes: Wishes): string | undefined {
  if (!holdsData(object) || followsAnotherDelete(object, world)) return undefined;
  if (isHandMadeCopy(object, world))
    return `${actor} deleted ${describe(object)}, a copy that someone else made`;
  const owner = ownerOf(object, world);
  if (!owner || isDeleting(owner)) return undefined;
  const wasAsked = world.parentOf(object) && wasPruneAskedFor(object, owner, world, wishes);
  return wasAsked
    ? undefined
    : `${actor} deleted ${describe(object)} while ${describe(owner)} lived, and nobody had asked for that`;
}
