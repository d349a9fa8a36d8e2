import { type Composed, readinessChecksOf } from '@leafward/functions';
import {
  ANNOTATION,
  type DeleteStep,
  decodeSecret,
  describe,
  encodeSecret,
  isDeleteStep,
  isRecord,
  type KubeObject,
  type Manifest,
  type ObjectRef,
  parseJson,
  refKey,
  refOf,
  SECRET,
  sha256,
  stepsIdOf,
  type Wait,
  waitOn,
} from '@leafward/model';
import { COMPOSITION_REVISION, formerRefOf } from '@leafward/model/api';
import { outlivesOwner } from '@leafward/teardown';
import * as z from 'zod';
import type { Rendered } from '../observed.ts';
import { inScope, scopeProblem } from '../writes.ts';

// A teardown renders nothing, so each successful render leaves the form of every `before-delete` resource in a Secret.
// That is in Leafward's own namespace: whoever could edit it could have Leafward make anything.

export const STEPS_SECRET_TYPE = 'leafward.dev/before-delete';

const form = z.object({
  name: z.string(),
  manifest: z.custom<Manifest>((value) => isRecord(value) && isRecord(value.metadata)),
  readinessChecks: z.array(z.unknown()).readonly(),
  /** Its values that came from a Secret. The API server quotes what it refuses. */
  concealed: z.array(z.string()).optional(),
});

export type StepForm = z.infer<typeof form>;

const placeOf = (owner: Manifest): ObjectRef => formerRefOf(owner) ?? refOf(owner);

/** The ID alone would let a composite whose list was edited name the forms of another. */
export const stepsSecretNameOf = (owner: Manifest): string =>
  `before-delete-${sha256(`${refKey(placeOf(owner))} ${stepsIdOf(owner)}`).slice(0, 32)}`;

export const stepsSecretOf = (owner: Manifest, forms: readonly StepForm[], namespace: string): Manifest => ({
  ...SECRET,
  metadata: {
    name: stepsSecretNameOf(owner),
    namespace,
    annotations: { [ANNOTATION.stepsOf]: JSON.stringify(placeOf(owner)) },
  },
  type: STEPS_SECRET_TYPE,
  data: encodeSecret({ steps: Buffer.from(JSON.stringify(forms)) }),
});

/** None if the Secret is missing or spoilt. */
export const formsIn = (secret: KubeObject | undefined): StepForm[] =>
  z.array(form).safeParse(parseJson(decodeSecret(secret).steps?.toString() ?? '')).data ?? [];

const textsIn = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : Object.values(typeof value === 'object' ? (value ?? {}) : {}).flatMap(textsIn);

export function withConcealed(step: StepForm, redact: (text: string) => string): StepForm {
  const concealed = [...new Set(textsIn(step.manifest))].filter((text) => redact(text) !== text);
  return concealed.length > 0 ? { ...step, concealed } : step;
}

/** What a live composite writes. */
export function withoutSteps(composed: Composed): Composed {
  const resources = [...composed.resources].filter(([, { object }]) => !isDeleteStep(object));
  return resources.length === composed.resources.size
    ? composed
    : { ...composed, resources: new Map(resources) };
}

export type RenderedSteps = Readonly<{
  forms: readonly StepForm[];
  listed: readonly DeleteStep[];
  /** What would make a step fail, said now, while it is still easy to mend. */
  problems: readonly string[];
  waits: readonly Wait[];
}>;

export const nameTakenMessage = (step: Manifest): string =>
  `${describe(step)} exists already, and was not made for this delete`;

/** The steps of a render. `stored` are the forms of the last one, which stand for steps that are held back now. */
export function renderedSteps({
  composite,
  composed,
  destinations,
  selection,
  storedForms = [],
}: Rendered): RenderedSteps {
  const spec = selection.revision && COMPOSITION_REVISION.parse(selection.revision).spec;
  const forms = storedForms.filter(({ name }) => composed.skipped.has(name));
  const problems: string[] = [];
  const waits: Wait[] = [];
  for (const [name, { object, observed }] of composed.resources) {
    if (!isDeleteStep(object)) continue;
    const destination = destinations.get(name) ?? { error: 'its kind was not looked up' };
    const isKnown = 'kind' in destination;
    const problem = isKnown ? scopeProblem(composite, object, destination.kind) : destination.error;
    const manifest = isKnown && !problem ? inScope(object, destination.kind) : object;
    forms.push({ name, manifest, readinessChecks: spec ? readinessChecksOf(spec, name) : [] });
    if (problem) problems.push(`resource "${name}" could not be made before a delete: ${problem}`);
    else if (observed || (isKnown && destination.occupant))
      waits.push(
        waitOn(manifest, 'BeforeDeleteFailed', `would hold up a delete: ${nameTakenMessage(manifest)}`),
      );
  }
  forms.sort((a, b) => (a.name < b.name ? -1 : 1));
  const listed = forms.map(({ name, manifest }) => ({
    name,
    ref: refOf(manifest),
    outlives: outlivesOwner(manifest) || undefined,
  }));
  // Left out, a step that was never rendered would let the data go without it.
  const unrendered = [...composed.skipped].flatMap(([name, { step }]) =>
    step && !forms.some((it) => it.name === name) ? [{ name, ref: refOf(step), unrendered: true }] : [],
  );
  return { forms, listed: [...listed, ...unrendered], problems, waits };
}
