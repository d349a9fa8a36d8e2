import {
  type StepForm,
  type StepsPlan,
  stepsSecretNameOf,
  stepsSecretOf,
  withConcealed,
} from '@leafward/composition';
import { ApiError, isStale } from '@leafward/core';
import { type KubeObject, messageOf, redact, sameJson, type Wait } from '@leafward/model';
import type { Context } from '../context.ts';
import { recordDiscards } from './record.ts';
import { store } from './store.ts';
import { writeResources } from './write.ts';

const storedSecretOf = ({ stepStore }: Context, owner: KubeObject) =>
  stepStore.secrets.size > 0
    ? stepStore.secrets.get(stepsSecretNameOf(owner), stepStore.namespace)
    : undefined;

/** Comes before the composite lists the steps. Gives the reason if it cannot, since that must not stop the rest. */
export async function storeForms(
  context: Context,
  composite: KubeObject,
  forms: readonly StepForm[],
  conceal = (text: string) => text,
): Promise<string | undefined> {
  if (forms.length === 0) return undefined;
  const { client } = context.runtime;
  const { namespace } = context.stepStore;
  const wanted = stepsSecretOf(
    composite,
    forms.map((form) => withConcealed(form, conceal)),
    namespace,
  );
  const live = storedSecretOf(context, composite);
  try {
    if (!live) await client.create(wanted);
    else if (!sameJson(live.data, wanted.data)) await client.mergePatch(live, { data: wanted.data });
    return undefined;
  } catch (error) {
    if (isStale(error)) throw error;
    const cause = error instanceof ApiError && error.code === 422 ? 'they are too large' : messageOf(error);
    return `its before-delete resources cannot be stored in a Secret in namespace ${namespace}: ${cause}`;
  }
}

export async function forgetForms(context: Context, owner: KubeObject): Promise<void> {
  const secret = storedSecretOf(context, owner);
  if (secret) await context.runtime.client.delete(secret);
}

/** Gives the composite as it now is, and what each step waits for. */
export async function runSteps(context: Context, plan: StepsPlan, observed: KubeObject) {
  const composite = await store(context, observed, plan.composite);
  await recordDiscards(context, composite, plan.discard);
  for (const object of plan.discard) await context.runtime.client.delete(object);
  const written = await writeResources(
    context,
    { composite, writes: plan.writes, method: 'apply' },
    (message) => redact(message, plan.concealed),
  );
  const withRefusal = (wait: Wait): Wait => {
    const refusal = written.find(({ name }) => name === wait.resource)?.obstacle;
    return refusal
      ? {
          ...wait,
          reason: 'Refused',
          message: `must finish before anything is deleted, but cannot be made: ${refusal}`,
        }
      : wait;
  };
  return { composite, removalWaits: plan.waits.map(withRefusal) };
}
