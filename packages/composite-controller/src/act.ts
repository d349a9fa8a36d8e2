import type {
  ComposePlan,
  ComposeResult,
  FailurePlan,
  KeepPlan,
  Plan,
  SecretStep,
  TeardownPlan,
} from '@leafward/composition';
import {
  disown,
  isStale,
  publishConnectionSecret,
  removeFinalizer,
  removeFormerConnectionSecrets,
  retireConnectionSecrets,
} from '@leafward/core';
import {
  claimRefOf,
  connectionSecretOf,
  FINALIZER,
  isOwnedBy,
  type KubeObject,
  keyOf,
  messageOf,
} from '@leafward/model';
import type { Observation } from '@leafward/observation/composite/observe';
import { servedObject } from '@leafward/observation/composite/relatives';
import { adopt } from './act/adopt.ts';
import { release, takeUp } from './act/hand-over.ts';
import { pruneRecorder, recordOrphans, teardownRecorder, withdrawWanted } from './act/record.ts';
import { removeWave } from './act/remove.ts';
import { forgetForms, runSteps, storeForms } from './act/steps.ts';
import { store } from './act/store.ts';
import { writeResources } from './act/write.ts';
import type { Context } from './context.ts';

/** What came of a plan. A part is absent if the plan had no such step. */
export type Result = Partial<ComposeResult> &
  Readonly<{
    /** As it is after this reconcile's writes. */
    composite: KubeObject;
  }>;

/** Results become events on the composite, and on its claim if they are meant for it. */
async function recordResults(context: Context, { composite, results }: ComposePlan | FailurePlan) {
  const { events } = context.runtime;
  const claim = await servedObject(
    context,
    results.some(({ forClaim }) => forClaim) ? claimRefOf(composite) : undefined,
  );
  for (const { severity, step, reason = 'ComposeResources', message, forClaim } of results) {
    const type = severity === 'Normal' ? 'Normal' : 'Warning';
    events.record(composite, type, reason, step ? `Pipeline step "${step}": ${message}` : message);
    if (forClaim && claim) events.record(claim, type, reason, message);
  }
}

async function prune(
  context: Context,
  observed: KubeObject,
  owner: KubeObject,
  plan: ComposePlan | FailurePlan | KeepPlan,
  written: ComposeResult['written'] = [],
) {
  // What has only just been made may depend on what is to go.
  const all = [
    ...plan.children,
    ...written.flatMap(({ live }) => (live && isOwnedBy(live, owner) ? live : [])),
  ];
  const children = [...new Map(all.map((child) => [keyOf(child), child])).values()];
  if (plan.action === 'compose') await withdrawWanted(context, owner, plan.writes);
  return removeWave(context, {
    record: pruneRecorder(context, observed, plan.prunes),
    owner,
    children,
    doomed: plan.prunes.map(({ object }) => object),
    foreground: true,
  });
}

/** A Secret that cannot be written does not stop the rest of the report. */
async function writeSecret(
  { runtime, secrets, attempt }: Context,
  composite: KubeObject,
  step: SecretStep,
): Promise<Result['secret']> {
  try {
    if (step.action === 'publish') {
      if (step.isProgress && !attempt.progressIsDue()) return {};
      return {
        publishedAt: await publishConnectionSecret(runtime, secrets, composite, step.target, step.details),
      };
    }
    await (step.action === 'delete'
      ? runtime.client.delete(step.secret)
      : removeFormerConnectionSecrets(runtime, secrets, composite));
    return {};
  } catch (error) {
    if (isStale(error)) throw error;
    return { problem: messageOf(error) };
  }
}

async function compose(context: Context, plan: ComposePlan, observed: Observation): Promise<Result> {
  await recordResults(context, plan);
  const stepsProblem = await storeForms(context, observed.composite, plan.stepForms, observed.redact);
  const composite = await store(context, observed.composite, plan.composite);
  if (plan.stepForms.length === 0) await forgetForms(context, observed.composite);
  const written = await writeResources(context, plan, observed.redact);
  const removalWaits = await prune(context, observed.composite, composite, plan, written);
  const secret = await writeSecret(context, composite, plan.secret);
  if (plan.renderAgainInMs) context.attempt.requeueAfter(plan.renderAgainInMs * (0.9 + Math.random() / 5));
  return { composite, written, removalWaits, secret, stepsProblem };
}

async function keep(context: Context, plan: KeepPlan, observed: KubeObject): Promise<Result> {
  const composite = await store(context, observed, plan.composite);
  if (plan.hasExpired) return { composite: (await context.runtime.client.delete(composite)) ?? composite };
  if (plan.deadlineInMs) context.attempt.requeueAfter(plan.deadlineInMs);
  return { composite, removalWaits: await prune(context, observed, composite, plan) };
}

async function tearDown(
  context: Context,
  { disown: leaving, next }: TeardownPlan,
  composite: KubeObject,
): Promise<Result> {
  const { runtime, secrets, definition } = context;
  await recordOrphans(context, composite, leaving);
  for (const child of leaving) await disown(runtime.client, child, composite);
  if (next.action === 'release') await release(context, next, composite);
  if (next.action === 'runSteps') return runSteps(context, next, composite);
  if (next.action === 'removeChildren') {
    return {
      composite,
      removalWaits: await removeWave(context, {
        ...next,
        owner: composite,
        doomed: next.children,
        record: teardownRecorder(context, composite),
      }),
    };
  }
  if (next.action === 'removeFinalizer') {
    if (definition.spec.scope === 'LegacyCluster') {
      await retireConnectionSecrets(runtime, secrets, composite, connectionSecretOf(composite));
    }
    await forgetForms(context, composite);
    await removeFinalizer(runtime.client, composite, FINALIZER.composite);
  }
  return { composite };
}

export async function act(context: Context, plan: Plan, observed: Observation): Promise<Result> {
  switch (plan.action) {
    case 'wait':
      return { composite: observed.composite };
    case 'adopt':
      // Their events bring the next reconcile.
      await adopt(context.runtime.client, observed.composite, plan.children);
      return { composite: observed.composite };
    case 'compose':
      return compose(context, plan, observed);
    case 'reportFailure': {
      await recordResults(context, plan);
      const composite = await store(context, observed.composite, plan.composite);
      return { composite, removalWaits: await prune(context, observed.composite, composite, plan) };
    }
    case 'keep':
      return keep(context, plan, observed.composite);
    case 'takeUp':
      return { composite: await takeUp(context, plan, observed.composite) };
    case 'tearDown':
      return tearDown(context, plan, observed.composite);
  }
}
