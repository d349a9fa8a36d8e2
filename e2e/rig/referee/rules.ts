import {
  ANNOTATION,
  annotationList,
  annotationOf,
  claimRefOf,
  describe,
  digRecord,
  digString,
  externalFinalizers,
  FINALIZER,
  groupOf,
  inventoryOf,
  isConditionTrue,
  isDeleting,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  recordedOrder,
  refKey,
  sameKind,
} from '@leafward/model';
import { dataLossIn, type Wishes } from './data-loss.ts';
import type { Change } from './history.ts';
import { everyLossIsRecorded } from './records.ts';
import { stepsRunOnce, unfinishedSteps } from './steps.ts';
import { resourceNameOf, World } from './world.ts';

export type Promised = 'P1' | 'P2' | 'P3' | 'P4' | 'P5' | 'P6' | 'P9' | 'P12';
export type Finding = Readonly<{ promise: Promised; message: string }>;
/** The first depends on the second. Each is a UID, or a composition resource name. */
export type Edge = readonly [string, string];

type Rule = (change: Change, world: World, edges: readonly Edge[], wishes: Wishes) => Iterable<string>;

const LIFECYCLE: readonly string[] = [FINALIZER.claim, FINALIZER.composite, FINALIZER.managed];
const OURS = /leafward\.dev|(apiextensions|revision\.pkg)\.crossplane\.io$/;
/** Leafward's own manifests and reports, which are meant for whatever has the name. */
const UNGUARDED_GROUPS = ['rbac.authorization.k8s.io', 'admissionregistration.k8s.io'];

const isCascade = (change: Change, world: World) =>
  (change.actor === 'leafward' || change.actor === 'collector') && world.dooms(change);

const letsGo = (change: Change, world: World, finalizer: string) =>
  change.actor === 'leafward' && world.finalizersRemovedBy(change).includes(finalizer);

const lists = (composite: KubeObject, object: KubeObject) =>
  inventoryOf(composite).some(
    (ref) => refKey({ ...ref, namespace: object.metadata.namespace && ref.namespace }) === keyOf(object),
  );

function* parentsGoLast(change: Change, world: World) {
  const { object } = change;
  if (letsGo(change, world, FINALIZER.composite) && isDeleting(object)) {
    for (const child of world.composedBy(object))
      yield `${describe(object)} was let go before ${describe(child)}`;
  }
  if (change.overtaken) return;
  if (letsGo(change, world, FINALIZER.claim) && isDeleting(object) && world.isForeground(object)) {
    const composite = world.partnerOf(object);
    if (composite && !labelOf(composite, LABEL.released)) {
      yield `${describe(object)} was let go before ${describe(composite)}, under Foreground`;
    }
  }
}

function* externalFinalizersComeFirst(change: Change, world: World) {
  const { object } = change;
  const waiting = (holder: KubeObject | undefined, own: string, what: string) => {
    const others = holder && isDeleting(holder) ? externalFinalizers(holder, own) : [];
    return holder && others.length > 0 ? [`${what} while ${describe(holder)} still had [${others}]`] : [];
  };
  for (const own of LIFECYCLE) {
    if (letsGo(change, world, own)) yield* waiting(world.before(change), own, `${own} was removed`);
  }
  if (!isCascade(change, world)) return;
  yield* waiting(world.parentOf(object), FINALIZER.composite, `${describe(object)} was deleted`);
  if (claimRefOf(object))
    yield* waiting(world.partnerOf(object), FINALIZER.claim, `${describe(object)} was deleted`);
}

function isEnd(usage: KubeObject, end: 'of' | 'by', object: KubeObject): boolean {
  const ref = digRecord(usage, 'spec', end);
  const namespace = digString(ref, 'resourceRef', 'namespace') ?? usage.metadata.namespace;
  return (
    digString(ref, 'resourceRef', 'name') === object.metadata.name &&
    sameKind({ apiVersion: `${ref?.apiVersion}`, kind: `${ref?.kind}` }, object) &&
    (!object.metadata.namespace || object.metadata.namespace === namespace)
  );
}

function* dependentsGoFirst(change: Change, world: World, edges: readonly Edge[], wishes: Wishes) {
  if (!isCascade(change, world)) return;
  yield* unfinishedSteps(change, world, wishes);
  const { object } = change;
  const name = resourceNameOf(object) ?? '';
  const parent = world.parentOf(object);
  const siblings = parent ? world.objects.filter((other) => world.parentOf(other) === parent) : [];
  const order = recordedOrder(parent, siblings);
  const usages = world.objects.filter(
    (usage) =>
      /^(Cluster)?Usage$/.test(usage.kind) && isConditionTrue(usage, 'Ready') && isEnd(usage, 'of', object),
  );
  for (const other of world.objects) {
    const otherName = resourceNameOf(other) ?? '';
    const isSibling =
      parent &&
      world.parentOf(other) === parent &&
      annotationOf(other, ANNOTATION.onOwnerDelete) !== 'Release';
    const declared = [
      ...annotationList(other, ANNOTATION.dependsOn),
      ...(order.get(otherName) ?? []),
      ...edges.filter(([dependent]) => dependent === otherName).map(([, dependency]) => dependency),
    ];
    const depends =
      (isSibling && declared.includes(name)) ||
      edges.some(([from, to]) => from === other.metadata.uid && to === object.metadata.uid) ||
      usages.some((usage) => isEnd(usage, 'by', other));
    if (depends && other.metadata.uid !== object.metadata.uid) {
      yield `${change.actor} deleted ${describe(object)} while ${describe(other)} depended on it`;
    }
  }
}

function* onlyOurFinalizersGo(change: Change, world: World) {
  if (change.actor !== 'leafward' || change.overtaken) return;
  for (const finalizer of world.finalizersRemovedBy(change)) {
    const isOurs =
      finalizer === FINALIZER.managed
        ? world.whoAdded(finalizer, change.object) !== 'provider'
        : OURS.test(finalizer);
    // The collector cannot end the foreground delete of an object whose first version is retired.
    const isCollectorBlind = finalizer === FINALIZER.foreground && world.hasRetiredVersion(change.object);
    if (!isOurs && !isCollectorBlind) yield `Leafward took ${finalizer} off ${describe(change.object)}`;
  }
}

/** What an object stands for, if Leafward chose its name. A name that a user chose may change. */
function roleOf(object: KubeObject, world: World): string | undefined {
  if (claimRefOf(object)) return annotationOf(object, ANNOTATION.binding);
  const parent = world.parentOf(object);
  const { generateName, name, namespace } = object.metadata;
  const isGenerated = generateName || /-[0-9a-f]{12}$/.test(name);
  return parent && isGenerated
    ? [parent.metadata.uid, resourceNameOf(object), object.kind, groupOf(object), namespace].join()
    : undefined;
}

function* nothingTwiceOrLost(change: Change, world: World) {
  const { object, actor, removed } = change;
  if (actor !== 'leafward' || removed) return;
  const before = world.before(change);
  if (before) {
    for (const child of world.composedBy(object)) {
      if (lists(before, child) && !lists(object, child))
        yield `${describe(object)} forgot ${describe(child)}`;
    }
    return;
  }
  if (!change.created) return;
  yield* stepsRunOnce(change, world);
  const parent = world.parentOf(object);
  if (parent && !lists(parent, object))
    yield `${describe(object)} was made before ${describe(parent)} listed it`;
  const role = roleOf(object, world);
  const twin = role && world.objects.find((other) => !isDeleting(other) && roleOf(other, world) === role);
  if (twin) yield `${describe(object)} duplicates ${describe(twin)}`;
}

function* writesFindTheirObject(change: Change) {
  const { object, actor, meantFor } = change;
  if (actor !== 'leafward' || !meantFor) return;
  if (change.created) {
    if (meantFor === 'an existing object') yield `a write revived ${describe(object)}`;
  } else if (meantFor === 'any object' && !UNGUARDED_GROUPS.includes(groupOf(object))) {
    yield `a write to ${describe(object)} would also have hit a namesake`;
  }
}

function* dataGoesOnlyWhenAsked(change: Change, world: World, _: readonly Edge[], wishes: Wishes) {
  const loss = isCascade(change, world) && dataLossIn(change, world, wishes);
  if (loss) yield loss;
}

const RULES: Readonly<Record<Promised, Rule>> = {
  P1: parentsGoLast,
  P2: externalFinalizersComeFirst,
  P3: dependentsGoFirst,
  P4: onlyOurFinalizersGo,
  P5: nothingTwiceOrLost,
  P6: writesFindTheirObject,
  P9: dataGoesOnlyWhenAsked,
  P12: everyLossIsRecorded,
};

/** Every broken promise in a history. */
export function judge(
  history: readonly Change[],
  edges: readonly Edge[] = [],
  wishes: Wishes = new Map(),
): Finding[] {
  const world = new World();
  return history.flatMap((change) => {
    const findings = Object.entries(RULES).flatMap(([promise, rule]) =>
      [...rule(change, world, edges, wishes)].map((message) => ({ promise: promise as Promised, message })),
    );
    world.advance(change);
    return findings;
  });
}
