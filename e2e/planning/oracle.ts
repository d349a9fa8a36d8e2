import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withCluster } from '@leafward/inspect/resolve';
import {
  ANNOTATION,
  annotationOf,
  blockersOf,
  conditionOf,
  describe,
  isBuiltInKind,
  isClaim,
  isComposite,
  isConditionTrue,
  isDeleting,
  isPaused,
  keyOf,
  LABEL,
  labelOf,
  refKey,
  sameJson,
  selectionOf,
} from '@leafward/model';
import { COMPOSITION, COMPOSITION_REVISION } from '@leafward/model/api';
import { planApply } from '@leafward/planning/plan-apply';
import { diffFields, shownPartOf } from '@leafward/planning/report/fields';
import { stringify } from 'yaml';
import { expect } from '../rig/expect.ts';

const GONE = ['destroyed', 'archived', 'retained', 'removed'];

export async function fileOf(rig, objects): Promise<string> {
  const file = join(await rig.tempDir(), 'change.yaml');
  await writeFile(
    file,
    [objects]
      .flat()
      .map((it) => stringify(it, { aliasDuplicateObjects: false }))
      .join('---\n'),
  );
  return file;
}

/** In process, which spares the start of a command. */
export async function planOf(rig, objects) {
  const paths = [await fileOf(rig, objects)];
  const { kubeconfig, namespace } = rig;
  return withCluster({ kubeconfig }, (cluster) => planApply(cluster, { paths, namespace }));
}

export const changesIn = (plan) =>
  plan.groups.flatMap(({ composites }) => composites.flatMap((it) => it.changes));

/** `outcome resource`, of the first composite in each group. */
export const outlineOf = (plan) =>
  plan.groups.map(({ composites: [{ changes }] }) =>
    changes.map(({ outcome, resource, object }) => `${outcome} ${resource ?? object.kind}`),
  );

async function objectsOf(rig, kinds) {
  const lists = await Promise.all(
    kinds.map(({ apiVersion, kind, ...selector }) => rig.client.list({ apiVersion, kind }, selector)),
  );
  return new Map(lists.flatMap(({ objects }) => objects).map((object) => [object.metadata.uid, object]));
}

const isWithin = (field, outer) =>
  field === outer || field.startsWith(`${outer}.`) || field.startsWith(`${outer}[`);

function fieldMismatches(change, before, after, awaitsLater) {
  const options = { isInstance: isClaim(after) || isComposite(after), isNew: !before };
  const happened = diffFields(before ? shownPartOf(before, options) : {}, shownPartOf(after, options));
  const planned = change?.fields ?? [];
  const isUnstated = (diff) => diff.later || diff.sensitive;
  const isExcused = ({ field }) => planned.some((it) => isUnstated(it) && isWithin(field, it.field));
  // Of a new object of Kubernetes' own, the plan leaves out the defaults.
  const isListed = ({ field }) => before || !isBuiltInKind(after) || planned.some((it) => it.field === field);
  const texts = (diffs) => diffs.map((it) => JSON.stringify([it.field, it.action, it.before, it.after]));
  const [did, said] = [
    happened.filter((it) => !isExcused(it) && isListed(it)),
    planned.filter((it) => !isUnstated(it)),
  ].map(texts);
  const isToCome = ({ field, later }) =>
    awaitsLater && later && !happened.some((it) => isWithin(it.field, field));
  return [
    ...planned.filter(isToCome).map(({ field }) => `${describe(after)}: ${field} has not come yet`),
    ...did.filter((it) => !said.includes(it)).map((it) => `${describe(after)}: unplanned ${it}`),
    ...said.filter((it) => !did.includes(it)).map((it) => `${describe(after)}: did not happen: ${it}`),
  ];
}

/** Every way in which the cluster, from `before` to `after`, departs from the plan. */
export function mismatches(plan, before, after, awaitsLater): string[] {
  const open = new Set(
    plan.groups.flatMap(({ composites }) =>
      composites.flatMap(({ object: root, changes }) => changes.map((change) => ({ ...change, root }))),
    ),
  );
  function take(object, outcomes) {
    const root = labelOf(object, LABEL.claimName) ?? labelOf(object, LABEL.composite);
    const isIt = (change) =>
      change.object.name
        ? refKey(change.object) === keyOf(object)
        : change.object.kind === object.kind &&
          (root ?? change.root.name) === change.root.name &&
          (object.kind === 'Secret' ||
            change.resource?.split('/').at(-1) === annotationOf(object, ANNOTATION.resourceName));
    const found = [...open].find((change) => outcomes.includes(change.outcome) && isIt(change));
    open.delete(found);
    return found;
  }
  const found = [];
  for (const [uid, old] of before) {
    const now = after.get(uid);
    if (now && isDeleting(now)) found.push(`${describe(now)} is still being deleted`);
    else if (now) found.push(...fieldMismatches(take(now, ['changed']), old, now, awaitsLater));
    else if (!take(old, GONE)) found.push(`${describe(old)} went unplanned`);
  }
  for (const [uid, now] of after) {
    const change = before.has(uid) ? undefined : (take(now, ['created']) ?? null);
    if (change === null) found.push(`${describe(now)} came unplanned`);
    if (change) found.push(...fieldMismatches(change, undefined, now, awaitsLater));
  }
  const blockers = [...after.values()].flatMap(blockersOf);
  const isBorneOut = ({ outcome, object, later }) =>
    outcome === 'withheld'
      ? blockers.some(({ name }) => name === object.name)
      : outcome === 'refused'
        ? [...after.values()].some((it) => isComposite(it) && !isConditionTrue(it, 'Synced'))
        : outcome === 'changed' && later;
  const rest = [...open].filter((change) => !isBorneOut(change));
  return [...found, ...rest.map((it) => `planned, and did not happen: ${JSON.stringify(it)}`)];
}

function isBehind(object, compositions, revisions): boolean {
  if (isPaused(object)) return false;
  const failed = conditionOf(object, 'Synced')?.status === 'False';
  if (!isClaim(object) && !isComposite(object))
    return 'forProvider' in (object.spec ?? {}) && !isConditionTrue(object, 'Ready');
  const { observedGeneration } = object.status ?? {};
  const seen = observedGeneration ?? conditionOf(object, 'Synced')?.observedGeneration;
  if (failed) return false;
  if (seen !== object.metadata.generation) return true;
  if (isClaim(object))
    return !isConditionTrue(object, 'Ready') && !blockersOf(object).some(({ reason }) => reason === 'Error');
  const { compositionRef, compositionRevisionRef, compositionUpdatePolicy } = selectionOf(object);
  const named = (objects, ref) => objects.find(({ metadata }) => metadata.name === ref?.name);
  const [wanted, used] = [named(compositions, compositionRef), named(revisions, compositionRevisionRef)];
  const contentOf = ({ spec }) => [spec.pipeline, spec.resources];
  return compositionUpdatePolicy !== 'Manual' && !(used && sameJson(contentOf(wanted), contentOf(used)));
}

/**
 * P11. Plans the change, applies it, and waits until the objects of these kinds are as the plan said. They also have
 * to be settled, so that a state on the way to another does not pass. `awaitsLater` is for providers that report
 * all that the plan knows only later.
 */
export async function expectAsPlanned(rig, kinds, objects, { awaitsLater = true } = {}) {
  const before = await objectsOf(rig, kinds);
  const plan = await planOf(rig, objects);
  expect(plan.incomplete).toEqual([]);
  await rig.apply(objects);
  await rig.eventually(
    async () => {
      const after = await objectsOf(rig, kinds);
      expect(mismatches(plan, before, after, awaitsLater)).toEqual([]);
      const revisions = (await rig.client.list(COMPOSITION_REVISION)).objects;
      const compositions = (await rig.client.list(COMPOSITION)).objects;
      const behind = [...after.values()].filter((it) => isBehind(it, compositions, revisions));
      expect(behind.map(describe)).toEqual([]);
    },
    { timeoutMs: Number(process.env.PLAN_TIMEOUT ?? 120_000) },
  );
  return plan;
}
