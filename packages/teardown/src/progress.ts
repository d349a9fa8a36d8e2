import {
  ANNOTATION,
  annotationOf,
  type DeleteStep,
  dueStepsOf,
  FINALIZER,
  hasFinalizer,
  isClaim,
  isComposite,
  isDeleting,
  isOwned,
  type KubeObject,
  LABEL,
  labelOf,
  type Manifest,
  NAMESPACE,
  neededBecause,
  refsBeneath,
  sameKind,
} from '@leafward/model';
import { compositeFateOf, deletePolicyOf, graceOf, isPackage, isUsage } from '@leafward/model/api';
import { fateOf } from './fate.ts';
import { isGuard, isManaged, isXrd } from './kinds.ts';
import { endsOf, guardSpecOf } from './order/usages.ts';
import { providerOutageOf } from './packages/health.ts';
import { removalOf } from './packages/removal.ts';
import { outlastedBy, ownUsersOf, waveIn } from './situation.ts';
import { kindsDefinedBy, recordedUserOf, type Snapshot } from './snapshot.ts';
import { hasFailed } from './steps.ts';
import { failureOf, isHeldByPause, pauseOf } from './waits.ts';
import type { Step, Wave } from './wave.ts';

/** What the controllers, whoever's they are, do next about an object that has been deleted. */
export type Progress = Readonly<{
  steps: readonly Step[];
  /** What must be gone before the object goes. */
  awaits: readonly KubeObject[];
  /** The object stays, whatever else goes, until a person acts on it or on an API that it needs. */
  stalled?: boolean;
  wave?: Wave;
  /** Those of a package's or a namespace's `awaits` whose turn comes by itself. */
  inLine?: readonly KubeObject[];
  /** The `before-delete` steps that have to finish before it deletes anything. */
  runs?: readonly DeleteStep[];
  /** What it releases keeps running for the XRD's grace. */
  hasGrace?: boolean;
}>;

/** Whether an object has been deleted, in the cluster or in a plan. */
type IsDeleted = (object: Manifest) => boolean;

const STALLED: Progress = { steps: [], awaits: [], stalled: true };

const deleteAll = (objects: readonly KubeObject[], foreground = false): Step[] =>
  objects.map((object) => ({
    action: 'delete',
    object,
    propagation: foreground ? 'Foreground' : 'Background',
  }));

/** Whether a delete that has already been sent asked for foreground. */
export const wasForeground = (object: KubeObject): boolean =>
  hasFinalizer(object, FINALIZER.foreground) || annotationOf(object, ANNOTATION.foreground) !== undefined;

function ofClaim(snapshot: Snapshot, claim: KubeObject, requested: boolean): Progress {
  const composites = snapshot.childrenOf(claim);
  const isOurs = snapshot.isLeafwards(claim);
  // Crossplane reads none of the XRD's annotations, and cannot see how a claim was deleted.
  const rules = (isOurs && snapshot.definitionOf(claim)) || {};
  const policy = deletePolicyOf(rules, claim, isOurs && requested);
  if (compositeFateOf(rules, policy).do === 'release' && !composites.some(isDeleting)) {
    return { steps: composites.map((object) => ({ action: 'release', object })), awaits: [], hasGrace: true };
  }
  const foreground = policy === 'Foreground';
  const isRefused = (composite: KubeObject) =>
    !isDeleting(composite) && snapshot.holdsOn(composite).length > 0;
  return {
    steps: deleteAll(composites, foreground),
    awaits: foreground ? composites : composites.filter(isRefused),
  };
}

function ofComposite(
  snapshot: Snapshot,
  owner: KubeObject,
  foreground: boolean,
  isDeleted: IsDeleted,
): Progress {
  const children = snapshot.childrenOf(owner);
  // Crossplane leaves it to the garbage collector, which knows no order.
  if (!snapshot.isLeafwards(owner))
    return { steps: deleteAll(children, foreground), awaits: foreground ? children : [] };
  const definition = snapshot.definitionOf(owner);
  const runs = dueStepsOf(owner, children.length > 0);
  if (definition && graceOf(definition, owner, snapshot.namespaceOf(owner), isDeleted)) {
    return {
      steps: children.map((object) => ({ action: 'release', object })),
      awaits: children,
      hasGrace: true,
    };
  }
  if (runs.length > 0)
    return { steps: [], awaits: children, runs, stalled: runs.some((step) => hasFailed(owner, step)) };
  const wave = waveIn(snapshot, { owner, foreground });
  return { steps: wave.steps, awaits: children, wave };
}

/** A pause stops the composite's own controller, and neither the API server nor a collector. */
function ofPausedComposite(snapshot: Snapshot, owner: KubeObject, foreground: boolean): Progress {
  const children = snapshot.childrenOf(owner);
  const stalled = isHeldByPause(owner);
  if (!snapshot.isLeafwards(owner)) {
    const collected = foreground || !stalled ? children : [];
    return { steps: deleteAll(collected, foreground), awaits: foreground ? children : [], stalled };
  }
  if (stalled || (foreground && children.length > 0)) return STALLED;
  // Without its finalizer it is forced away, with no grace and no steps.
  const wave = waveIn(snapshot, { owner });
  return { steps: wave.steps, awaits: children, wave };
}

function ofNamespace(snapshot: Snapshot, namespace: KubeObject): Progress {
  const contents = snapshot.contentsOf(namespace);
  const inside = new Set(contents);
  const holderOf = (object: KubeObject) => (isOwned(object) ? snapshot.ownerOf(object) : undefined);
  const owners = new Set<KubeObject>();
  const unordered = contents.filter((object) => {
    const owner = holderOf(object);
    if (owner) owners.add(owner);
    return (
      !owner && !neededBecause(object) && !(recordedUserOf(object) && snapshot.get(recordedUserOf(object)))
    );
  });
  // A tree whose root lives here too is left to the delete of that.
  const ordered = [...owners]
    .filter((owner) => !inside.has(snapshot.rootOf(owner)))
    .flatMap((owner) => waveIn(snapshot, { owner, dooms: (child) => inside.has(child) }).steps);
  const stalled =
    snapshot.unavailableApis().length > 0 || snapshot.unreadable.some(({ namespaced }) => namespaced);
  const inLine = contents.filter(
    (object) => !isDeleting(object) && holderOf(object) && inside.has(snapshot.rootOf(object)),
  );
  return { steps: [...deleteAll(unordered), ...ordered], awaits: contents, inLine, stalled };
}

function ofDefinition(snapshot: Snapshot, definition: KubeObject): Progress {
  const instances = snapshot.contentsOf(definition);
  const claims = instances.filter(isClaim);
  const claimsFirst = isXrd(definition) && snapshot.isLeafwards(definition) && claims.length > 0;
  const stalled = kindsDefinedBy(definition).some((kind) => snapshot.faultOf(kind));
  return { steps: deleteAll(claimsFirst ? claims : instances), awaits: instances, stalled };
}

function ofGuarded(snapshot: Snapshot, subject: KubeObject): Progress {
  const guards = snapshot.guardsOf(subject);
  const cascading = guards.filter((guard) => guardSpecOf(guard).strategy === 'Cascading');
  const dependentsOf = (guard: KubeObject) => snapshot.dependentsOf(guard);
  return { steps: deleteAll(cascading.flatMap(dependentsOf)), awaits: guards.flatMap(dependentsOf) };
}

/** Others' finalizers are taken to end by themselves: nothing in the cluster says whether they will. */
export function progressOf(
  snapshot: Snapshot,
  object: KubeObject,
  foreground: boolean,
  isDeleted: IsDeleted = isDeleting,
): Progress {
  const isFailing = isDeleting(object) && isManaged(object) && failureOf(object) !== undefined;
  const isProtected = snapshot.holdsOn(object).some(({ reason }) => reason === 'Protected');
  const heedsProtection = isClaim(object) || isComposite(object) || isManaged(object);
  // Its controller deletes nothing while it cannot tell what else depends on it.
  const isBlind =
    snapshot.isLeafwards(object) &&
    refsBeneath(object).some((ref) => snapshot.isHidden(ref) && snapshot.faultOf(ref));
  if (isFailing || isBlind || (heedsProtection && isProtected)) return STALLED;
  if (isComposite(object) && pauseOf(object)) return ofPausedComposite(snapshot, object, foreground);
  if (isHeldByPause(object)) return STALLED;
  const guarded = ofGuarded(snapshot, object);
  if (guarded.awaits.length > 0) return guarded;
  if (isClaim(object)) return ofClaim(snapshot, object, foreground);
  if (isComposite(object)) return ofComposite(snapshot, object, foreground, isDeleted);
  if (isPackage(object)) {
    const { deletes, ...rest } = removalOf(snapshot, object);
    return { steps: deleteAll(deletes), ...rest };
  }
  if (hasFinalizer(object, FINALIZER.managed) && providerOutageOf(snapshot, object)) return STALLED;
  if (sameKind(object, NAMESPACE)) return ofNamespace(snapshot, object);
  if (isUsage(object)) {
    const user = labelOf(object, LABEL.composite) ? snapshot.get(endsOf(object).by) : undefined;
    return { steps: [], awaits: user ? [user] : [] };
  }
  if (isGuard(object)) return { steps: [], awaits: outlastedBy(snapshot, object) };
  if (isManaged(object))
    return { steps: [], awaits: fateOf(object) === 'retained' ? [] : ownUsersOf(snapshot, object) };
  const users = snapshot.recordedUsersOf(object);
  return users.length > 0 ? { steps: [], awaits: users } : ofDefinition(snapshot, object);
}
