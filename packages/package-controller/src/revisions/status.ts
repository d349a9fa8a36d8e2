import type { StatusUpdate } from '@leafward/core';
import {
  type ConditionUpdate,
  describe,
  digArray,
  type KubeObject,
  keyOf,
  listSome,
  refOf,
  sameJson,
  UserError,
} from '@leafward/model';
import { imageSettingsOf } from '@leafward/model/api';
import { statusWith } from '../packages/status.ts';
import { CHECKED, currentCondition, imageOf, KEPT, REVISION_HEALTHY, stateOf } from '../state/revision.ts';
import type { Result } from './act.ts';
import { keptAmong, servingAmong } from './decide/installed.ts';
import { type Observed, type Plan, wasInstalled } from './decide/plan.ts';

const MAX_SHOWN = 3;
const MAX_MESSAGE = 2_000;

function summaryOf(texts: readonly string[]): string {
  const more = texts.length > MAX_SHOWN ? [`and ${texts.length - MAX_SHOWN} more`] : [];
  return [...texts.slice(0, MAX_SHOWN), ...more].join('; ').slice(0, MAX_MESSAGE);
}

function conditionFor(type: string, problems: readonly string[], waits: readonly string[]): ConditionUpdate {
  if (problems.length > 0)
    return { type, status: 'False', reason: 'UnhealthyPackageRevision', message: summaryOf(problems) };
  if (waits.length > 0)
    return { type, status: 'Unknown', reason: 'UnknownPackageRevisionHealth', message: summaryOf(waits) };
  return { type, status: 'True', reason: 'HealthyPackageRevision' };
}

/** Once it is healthy it stays so, since its pod and its dependents go by that. Later trouble shows in Checked. */
function healthOf(
  { revision, objects }: Result,
  problems: readonly string[],
  waits: readonly string[],
): ConditionUpdate {
  if (!wasInstalled(revision)) return conditionFor(REVISION_HEALTHY, problems, waits);
  if (stateOf(revision).isProven || currentCondition(revision, REVISION_HEALTHY)?.status === 'True')
    return conditionFor(REVISION_HEALTHY, [], []);
  const serving = servingAmong(revision, objects);
  return conditionFor(
    REVISION_HEALTHY,
    serving.problems,
    serving.isServed ? [] : ['waiting for its kinds to be served'],
  );
}

function keptCondition({ revision, objects }: Result): ConditionUpdate[] {
  const versions = (stateOf(revision).keptVersions ?? []).map((version) => `stored version ${version}`);
  const kept = [...keptAmong(objects).map(describe), ...versions];
  const message = `${imageOf(revision)} no longer has these, and they are kept: ${listSome(kept)}`;
  return kept.length > 0 && wasInstalled(revision)
    ? [{ type: KEPT, status: 'True', reason: 'DroppedByUpgrade', message }]
    : [];
}

const refsTo = (objects: readonly KubeObject[]) =>
  objects
    .toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
    .map((object) => ({ ...refOf(object), uid: object.metadata.uid }));

export function status(result: Result, { isInCharge, pulled, graph }: Observed, plan: Plan): StatusUpdate {
  const { revision, objects, refusals } = result;
  const problems = [...plan.problems, ...refusals];
  const checked = conditionFor(CHECKED, problems, plan.waits);
  const health = isInCharge ? healthOf(result, problems, plan.waits) : undefined;
  const content = pulled && 'content' in pulled ? pulled.content : undefined;
  const { image, applied } = imageSettingsOf(graph.imageConfigs, imageOf(revision));
  const { digest, capabilities = content?.capabilities } = stateOf(revision);
  // Those of a revision that Crossplane installed stay as it wrote them.
  const refs = isInCharge && plan.completes && (digest || content) ? refsTo(objects) : undefined;
  const fields = {
    ...Object.fromEntries(Object.entries(plan.counts).map(([field, count]) => [field, count || undefined])),
    ...(capabilities && { capabilities }),
    ...(refs && { objectRefs: refs.length > 0 ? refs : undefined }),
    resolvedImage: image,
    appliedImageConfigRefs: applied.length > 0 ? applied : undefined,
  };
  const retry = refusals[0] ?? plan.retry;
  const leftOut =
    refs && content?.leftOut.length ? `Leafward does not install ${listSome(content.leftOut)}` : undefined;
  const message = checked.status === 'False' ? checked.message : (retry ?? leftOut);
  return {
    object: revision,
    status: statusWith(revision, health ? [checked, health, ...keptCondition(result)] : [checked], fields),
    isProgress:
      (!refs || sameJson(refs, digArray(revision, 'status', 'objectRefs'))) &&
      (health ?? checked).status === 'Unknown',
    warning: message ? { reason: 'SyncPackage', message } : undefined,
    failure: retry && new UserError(retry),
  };
}
