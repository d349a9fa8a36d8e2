import {
  type ComposePlan,
  composedManager,
  composedReport,
  decide,
  type Rendered,
  type Write,
} from '@leafward/composition';
import { statusUpdateOf } from '@leafward/core';
import {
  ANNOTATION,
  annotationList,
  annotationOf,
  describe,
  digRecord,
  isConditionTrue,
  isDeleting,
  isPaused,
  type KubeObject,
  keyOf,
  type Manifest,
  refOf,
  sameJson,
  sameKind,
} from '@leafward/model';
import { COMPOSITION_REVISION } from '@leafward/model/api';
import type { Change } from '../document.ts';
import type { Api } from './apis.ts';
import { asCrossplaneWould, withChangedKind } from './crossplane.ts';
import { observeComposite, type Sight } from './observe.ts';
import { beneath, enlist } from './place.ts';
import { prune } from './prunes.ts';
import { type Reads, readsOf } from './reads.ts';
import { publishSecret, removeFormerSecrets } from './secrets.ts';
import type { Place, Running } from './simulation.ts';

type Written = Write & Readonly<{ isChanged?: boolean }>;

/** An object of the same kind that is `created` at the same time suggests a renamed template. */
function whyWithheld(object: Manifest, created: readonly Write[]): string {
  const name = annotationOf(object, ANNOTATION.resourceName);
  const heirs = created.filter(({ manifest }) => sameKind(manifest, object)).map((it) => it.name);
  const rename = `If ${heirs.join(' or ')} is its new name, annotate that with ${ANNOTATION.renamedFrom}: ${name}`;
  return [
    'it may hold data, and nobody asked to delete it',
    ...(name && heirs.length > 0 ? [rename] : []),
    `To let it go, list it in the Composition's annotation ${ANNOTATION.prune}`,
  ].join('. ');
}

async function writeResource(
  running: Running,
  place: Place,
  plan: ComposePlan,
  write: Write,
): Promise<Written> {
  const { writer, apis, standIn } = running;
  const { name, manifest, live } = write;
  if (write.obstacle) return write;
  const { object, isChanged, refusal } = await writer.write({
    manifest,
    live,
    how: plan.method,
    manager: plan.method === 'apply' ? composedManager(plan.composite) : 'leafward',
    names: [...place.names, manifest.metadata.name],
    isGuess: !!standIn && JSON.stringify(manifest).includes(standIn),
  });
  if (object && isChanged) {
    const note =
      isPaused(object) && !apis.of(object) ? 'it is paused, so its provider does not act on this' : undefined;
    enlist(place.tree, object, { resource: beneath(place.resource, name), note });
    if (apis.of(object)) running.wake(object);
    else running.announce(object);
  }
  return { ...write, live: object, obstacle: refusal, isChanged };
}

/** What other objects can make of a composite. */
const outwardPartOf = (composite: Manifest) => ({
  ...digRecord(composite, 'status'),
  conditions: isConditionTrue(composite, 'Ready'),
  blockers: undefined,
  observedGeneration: undefined,
  externalName: annotationOf(composite, ANNOTATION.externalName),
});

/** Whether another render could come out differently after these writes. */
const readsOwnWrites = ({ hasProgram, fields }: Reads, written: readonly Written[]) =>
  written.some(({ isChanged }) => isChanged) &&
  (hasProgram || fields.some(({ path }) => path[0] !== 'status'));

function storeStatus(
  { world }: Running,
  composite: KubeObject,
  plan: ComposePlan,
  written: readonly Write[],
) {
  // Who else owns a part of the status is known only of the object that was read.
  const { metadata } = world.storedOf(composite) ?? composite;
  const { status } = statusUpdateOf({ ...composite, metadata }, composedReport(plan, { written }));
  return world.put({
    ...composite,
    status: { ...status, observedGeneration: composite.metadata.generation },
  });
}

/** The writes that are refused, and the prunes that only this change has withheld. */
function obstaclesOf(
  { world }: Running,
  { instance, resource }: Place,
  plan: ComposePlan,
  written: readonly Write[],
): Change[] {
  const at = (object: Manifest, name = annotationOf(object, ANNOTATION.resourceName)) => ({
    object: refOf(object),
    resource: beneath(resource, name),
  });
  const withheldEarlier = annotationList(world.storedOf(instance) ?? instance, ANNOTATION.withheld);
  const created = written.filter(({ live }) => !world.storedOf(live));
  return [
    ...written.flatMap(({ name, manifest, obstacle }): Change[] =>
      obstacle ? [{ outcome: 'refused', ...at(manifest, name), note: obstacle }] : [],
    ),
    ...plan.withheld
      .filter((it) => world.storedOf(it) && !withheldEarlier.includes(it.metadata.uid))
      .map((it): Change => ({ outcome: 'withheld', ...at(it), note: whyWithheld(it, created) })),
  ];
}

/** Notes what the composite still waits for: resources to report, and values for those that it has not rendered. */
function noteWaits(
  { apis }: Running,
  place: Place,
  plan: ComposePlan,
  written: readonly Written[],
  reads: Reads,
) {
  const { instance, tree, resource } = place;
  const owner = keyOf(instance);
  tree.unrendered.set(
    owner,
    plan.status.skipped.flatMap((it) => beneath(resource, it.resource) ?? []),
  );
  tree.mayVary ||= reads.hasProgram && written.some(({ isChanged }) => isChanged);
  for (const { live, ready } of written)
    if (live && !apis.of(live)) tree.awaited.set(keyOf(live), { isReady: ready, reads, owner });
}

/** Carries the plan out on the copy of the cluster, and wakes whom that concerns. Gives what could not be done. */
async function compose(running: Running, place: Place, sight: Sight, observed: Rendered, plan: ComposePlan) {
  const { world, incomplete } = running;
  const { instance, tree, resource, parent } = place;
  const { isCrossplane, context } = sight;
  const { writes, doomed } = isCrossplane
    ? asCrossplaneWould(plan)
    : { writes: plan.writes, doomed: plan.prunes.map(({ object }) => object) };
  for (const name of isCrossplane ? withChangedKind(plan) : [])
    incomplete.add(
      `resource "${name}" changes its kind, after which Crossplane may leave the old object behind`,
      describe(instance),
    );

  const kept = isCrossplane ? await prune(running, place, instance, doomed, context.lookup) : [];
  const stored = world.put(world.asServed(plan.composite));
  const written = await Promise.all(writes.map((write) => writeResource(running, place, plan, write)));
  if (!isCrossplane) kept.push(...(await prune(running, place, stored, doomed, context.lookup)));
  const { secret } = plan;
  const published =
    secret.action === 'publish' && publishSecret(running, place, secret.target, secret.details);
  if (secret.action === 'removeFormer') removeFormerSecrets(running, place);
  const next = storeStatus(running, stored, plan, written);
  enlist(tree, next, { resource });

  const reads = readsOf(COMPOSITION_REVISION.parse(observed.selection.revision ?? instance).spec);
  noteWaits(running, place, plan, written, reads);
  const isNews = !sameJson(outwardPartOf(next), outwardPartOf(instance));
  if (parent && (isNews || published === true || !world.storedOf(next))) running.wake(parent);
  const isPatched = plan.method === 'merge' && !sameJson(stored.spec, observed.prepared.spec);
  const hasNewChild = written.some((it, i) => it.live && !writes[i]?.live);
  if (isNews || isPatched || hasNewChild || readsOwnWrites(reads, written)) running.wake(next);
  return [
    ...kept,
    ...obstaclesOf(running, place, plan, written),
    ...(typeof published === 'object' ? [published] : []),
  ];
}

/** A render that fails on a stand-in says nothing about the real value. */
function giveUp({ world, incomplete, warnings }: Running, { instance, tree }: Place, failure: string): void {
  if (tree.obstacles.get(keyOf(instance))?.some(({ note }) => note === failure)) return;
  tree.isOpenEnded = true;
  const remarks = world.storedOf(instance) ? incomplete : warnings;
  remarks.add(
    'more may follow once its resources have reported, which the plan could not foresee',
    describe(instance),
  );
}

/** One reconcile of a composite, by the composite controller's `observe` and `decide`. */
export async function passOverComposite(
  running: Running,
  api: Api,
  place: Place,
  /** If given, the change reaches the composite only if it looks at one of these. */
  topics?: ReadonlySet<string>,
): Promise<void> {
  const { skipped, incomplete, warnings, newestRevisions } = running;
  const { instance, tree, resource } = place;
  const key = keyOf(instance);
  if (isDeleting(instance) || isPaused(instance)) {
    skipped.set(key, { object: refOf(instance), reason: isPaused(instance) ? 'Paused' : 'Deleting' });
    return;
  }
  const sight = await observeComposite(running, api, place);
  const { observed, failure, doubts, lesserDoubts } = sight;
  if (topics && doubts.length === 0 && ![...topics].some((topic) => sight.topics.has(topic))) return;
  if (observed?.redact) tree.redactors.push(observed.redact);
  for (const doubt of [...doubts, ...lesserDoubts]) incomplete.add(doubt, describe(instance));
  if (doubts.length > 0) return;
  if (failure && running.standIn) return giveUp(running, place, failure);
  if (failure) {
    tree.obstacles.set(key, [{ outcome: 'refused', object: refOf(instance), resource, note: failure }]);
    return;
  }

  const plan = observed && decide(observed);
  if (observed?.stage !== 'rendered' || plan?.action !== 'compose') {
    const why =
      observed?.stage === 'noRevision'
        ? 'its Composition has no revision that can be read'
        : 'it is taking up resources that were restored or kept for it';
    return incomplete.add(why, describe(instance));
  }
  const { compositionName, revision } = observed.selection;
  const newest = newestRevisions.get(compositionName);
  if (newest && newest !== revision?.metadata.name)
    skipped.set(key, { object: refOf(instance), reason: 'Pinned' });
  for (const problem of plan.status.problems)
    warnings.add(observed.redact?.(problem) ?? problem, describe(instance));
  tree.obstacles.set(key, await compose(running, place, sight, observed, plan));
}
