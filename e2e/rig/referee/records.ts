import {
  ANNOTATION,
  annotationOf,
  CONNECTION_SECRET_TYPE,
  CRD,
  controllerOf,
  describe,
  dig,
  digArray,
  digString,
  FINALIZER,
  groupKindOf,
  isClaim,
  isComposite,
  isDeleting,
  type KubeObject,
  LABEL,
  labelOf,
  ownersOf,
} from '@leafward/model';
import { MRD, packageTypeOf } from '@leafward/model/api';
import { isConfiguration, isKeptByPolicy } from './data-loss.ts';
import type { Change } from './history.ts';
import { resourceNameOf, type World } from './world.ts';

// P12, judged from what was stored: each loss has one record, which was there first and says what happened.

const isRecord = ({ kind }: KubeObject) => /^(Cluster)?DeletionRecord$/.test(kind);

/** What Leafward keeps for its own work, and definitions, which go only after their last instance. */
const BOOKKEEPING =
  /^((Cluster)?DeletionRecord|ClaimAnchor|Tombstone|HoldLedger|\w*Definition|\w*Revision|\w*ProviderConfig(Usage)?|\w*Rollout)$/;

const isOnOwnRuntime = (object: KubeObject) => dig(object, 'status', 'canArchive') !== undefined;
const standsForThing = (object: KubeObject) => annotationOf(object, ANNOTATION.external) !== undefined;

const isPackaged = (object: KubeObject) =>
  ownersOf(object).some((owner) => packageTypeOf(owner) || owner.kind === MRD.kind);

/** What came out of a package can again, but the objects of its CRDs cannot. */
function holdsMoreThanItsPackage(object: KubeObject, world: World): boolean {
  if (object.kind !== CRD.kind) return !!dig(object, 'spec', 'forProvider');
  const defined = `${digString(object, 'spec', 'names', 'kind')}.${digString(object, 'spec', 'group')}`;
  return world.objects.some((it) => groupKindOf(it) === defined && needsRecord(it, world));
}

function needsRecord(object: KubeObject, world: World): boolean {
  if (isPackaged(object)) return holdsMoreThanItsPackage(object, world);
  if (isClaim(object) || isComposite(object) || BOOKKEEPING.test(object.kind)) return false;
  if (isOnOwnRuntime(object)) return standsForThing(object);
  if (object.type === CONNECTION_SECRET_TYPE && !resourceNameOf(object)) return false;
  // Leafward's own Secrets, which no Composition asked for.
  if (object.kind === 'Secret' && labelOf(object, LABEL.managedBy) === 'leafward') return false;
  return !isConfiguration(object);
}

/** `occasion` is the action and its subject. */
type Mention = Readonly<{ fate?: string; occasion: string }>;

/** What the records say of an object. A record that has been moved keeps its name, and counts once. */
const mentionsOf = (uid: string | undefined, records: readonly KubeObject[]): Mention[] =>
  [...new Map(records.map((it) => [it.metadata.name, it])).values()].flatMap(({ spec }) =>
    digArray(spec, 'resources')
      .filter((entry) => digString(entry, 'uid') === uid)
      .map((entry) => ({
        fate: digString(entry, 'fate'),
        occasion: `${digString(spec, 'action')} ${digString(spec, 'subject', 'uid')}`,
      })),
  );

/** A record that was dropped for its age has still been kept. */
const recordsSoFar = (world: World) => world.steps.map(({ object }) => object).filter(isRecord);

/** An object goes once. It can be let go again only on another occasion, by whoever has taken it up since. */
function isRepeated(mentions: readonly Mention[]): boolean {
  const events = mentions.map(({ fate, occasion }) => (fate === 'released' ? occasion : 'its end'));
  return new Set(events).size < events.length;
}

/** How Leafward ends its care for the object by this change, if it does. */
function endingOf(change: Change, world: World): 'deleted' | 'finalized' | 'released' | undefined {
  const { object, actor, removed } = change;
  const before = world.before(change);
  if (actor !== 'leafward' || !before) return undefined;
  if (standsForThing(object) && world.finalizersRemovedBy(change).includes(FINALIZER.managed))
    return 'finalized';
  // Its runtime records one of Leafward's own resources, before it touches the thing.
  if (world.dooms(change)) return standsForThing(object) && !controllerOf(object) ? undefined : 'deleted';
  const isCopy = annotationOf(object, ANNOTATION.composedAs)?.endsWith(`/${object.metadata.name}`) === false;
  const losesHold = !removed && labelOf(before, LABEL.owned) && !labelOf(object, LABEL.owned);
  const wasListed = world.steps.some(
    ({ object: owner }) => owner.metadata.uid === labelOf(before, LABEL.owned),
  );
  const isReleased =
    losesHold && wasListed && annotationOf(object, ANNOTATION.releasedBy) && resourceNameOf(object);
  return isReleased && !isCopy && world.stepsSince(object)[0]?.actor === 'leafward' ? 'released' : undefined;
}

/** Another object stands for the same thing, so this one leaves it alone. */
const hasRival = (object: KubeObject, world: World) =>
  world.objects.some(
    (other) =>
      other.kind === object.kind &&
      other.metadata.uid !== object.metadata.uid &&
      thingOf(other) === thingOf(object),
  );

const thingOf = (object: KubeObject) =>
  /"name":"[^"]*","location":{[^}]*}/.exec(annotationOf(object, ANNOTATION.external) ?? '')?.[0];

function fatesByPolicy(object: KubeObject): string[] {
  if (isKeptByPolicy(object)) return ['retained'];
  if (!isOnOwnRuntime(object) || digString(object, 'spec', 'deletionPolicy') === 'Delete')
    return ['destroyed'];
  return dig(object, 'status', 'canArchive') ? ['archived'] : ['retained'];
}

export function* everyLossIsRecorded(change: Change, world: World) {
  const { object, removed } = change;
  if (isRecord(object) && !removed && !isDeleting(object)) {
    const records = [...recordsSoFar(world), object];
    for (const entry of digArray(object, 'spec', 'resources')) {
      if (isRepeated(mentionsOf(digString(entry, 'uid'), records)))
        yield `${digString(entry, 'kind')} ${digString(entry, 'name')} has a second record, ${object.metadata.name}`;
    }
  }
  const ending = needsRecord(object, world) && endingOf(change, world);
  if (!ending || (ending === 'finalized' && hasRival(object, world))) return;
  const fates = mentionsOf(object.metadata.uid, recordsSoFar(world)).map(({ fate }) => fate ?? '');
  const truths = ending === 'released' ? ['released'] : fatesByPolicy(object);
  // The runtime leaves a thing alone that has become someone else's.
  if (ending === 'finalized') truths.push('released');
  if (fates.length === 0) yield `${describe(object)} was ${ending} with no record`;
  else if (!fates.some((fate) => truths.includes(fate)))
    yield `${describe(object)} was ${ending}, and its record says ${fates}, not ${truths.join(' or ')}`;
}
