import {
  type Children,
  type Destination,
  formsIn,
  inScope,
  type ObservedStep,
  type StepForm,
  scopeProblem,
  stepsSecretNameOf,
} from '@leafward/composition';
import type { ApiResource } from '@leafward/core';
import {
  dueStepsOf,
  isRetryDue,
  type KubeObject,
  type Manifest,
  messageOf,
  refOf,
  SECRET,
  stepsOf,
} from '@leafward/model';
import type { Context } from './context.ts';

/** The forms of the composite's `before-delete` resources, as its last good render left them. */
export function storedFormsOf({ stepStore, lookup }: Context, composite: KubeObject): StepForm[] {
  if (!stepStore || stepsOf(composite).length === 0) return [];
  const { secrets, namespace } = stepStore;
  return formsIn(lookup.cached(secrets, { ...SECRET, namespace, name: stepsSecretNameOf(composite) }));
}

async function destinationOf(
  { runtime, lookup }: Context,
  owner: KubeObject,
  form: Manifest,
): Promise<Destination> {
  let kind: ApiResource;
  let occupant: KubeObject | undefined;
  try {
    kind = await runtime.client.discovery.resolve(form);
    if (scopeProblem(owner, form, kind)) return { kind };
    occupant = await lookup.composed(refOf(inScope(form, kind)));
  } catch (error) {
    return { error: messageOf(error) };
  }
  // Whoever asked for a retry may have seen a failure that the cache has not. A retry is acted on once, so
  // if this read fails, the pass must fail with it.
  if (isRetryDue(owner)) occupant = await runtime.client.get(refOf(inScope(form, kind)));
  return { kind, occupant };
}

/** The steps that have to finish before the deleted composite deletes anything. */
export function observeSteps(
  context: Context,
  owner: KubeObject,
  { owned }: Children,
): Promise<ObservedStep[]> {
  const due = dueStepsOf(owner, owned.length > 0);
  const forms = due.length > 0 ? storedFormsOf(context, owner) : [];
  return Promise.all(
    due.map(async (step) => {
      const form = forms.find(({ name }) => name === step.name);
      return {
        ...step,
        found: form && { form, destination: await destinationOf(context, owner, form.manifest) },
      };
    }),
  );
}
