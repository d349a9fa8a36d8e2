import {
  ANNOTATION,
  annotationList,
  annotationOf,
  applyMergePatch,
  type DeleteStep,
  inventoryOf,
  isDeleting,
  isOwnedBy,
  isRetryDue,
  type KubeObject,
  keyOf,
  listSome,
  type Manifest,
  machineryOf,
  ownedLabel,
  ownersWith,
  refKey,
  refOf,
  stepProgressOf,
  stepProgressRecord,
  type Wait,
} from '@leafward/model';
import { blockerOnStep, hasFailed, isJob, outlivesOwner } from '@leafward/teardown';
import type { Destination, ServedKind } from '../observed.ts';
import type { StepsPlan, Write } from '../plan.ts';
import { atMachinery } from '../prepare.ts';
import { writable } from '../writable.ts';
import { inScope, scopeProblem } from '../writes.ts';
import { nameTakenMessage, type StepForm } from './forms.ts';
import { stateOfStep } from './state.ts';

/** A step that is due. `found` is absent if its form is no longer stored. */
export type ObservedStep = DeleteStep &
  Readonly<{ found?: Readonly<{ form: StepForm; destination: Destination }> }>;

/** The stored form may have been rendered for an earlier owner of the resources. */
function manifestFor(owner: KubeObject, form: Manifest, kind: ServedKind): Manifest {
  const manifest = applyMergePatch(inScope(form, kind), {
    metadata: {
      ownerReferences: ownersWith(form, owner),
      labels: ownedLabel(owner),
      annotations: {
        [ANNOTATION.composedAs]: keyOf(inScope(form, kind)),
        [ANNOTATION.madeFor]: owner.metadata.uid,
      },
    },
    // Kubernetes could remove a finished Job before anyone has seen how it ended. The teardown removes it anyway.
    ...(isJob(form) && !outlivesOwner(form) && { spec: { ttlSecondsAfterFinished: null } }),
  });
  return writable(manifest, kind.hasStatus);
}

/** An earlier snapshot of the same name must never pass for this one. */
const isMadeFor = (object: KubeObject, owner: KubeObject) =>
  isOwnedBy(object, owner) && annotationOf(object, ANNOTATION.madeFor) === owner.metadata.uid;

/** What becomes of one step in this pass. */
type Turn = Readonly<{
  isDone?: true;
  /** The UID of its object. */
  made?: string;
  create?: Write;
  discard?: KubeObject;
  wait?: readonly [Wait['reason'], string];
}>;

const running = (message: string) => ['BeforeDelete', message] as const;
const failure = (cause: string) =>
  ['BeforeDeleteFailed', `must finish before anything is deleted, but ${cause}`] as const;
const RUNNING = running('must finish before anything is deleted');

type Situation = Readonly<{
  owner: KubeObject;
  /** The names of the steps that are due. */
  due: readonly string[];
  made: string | undefined;
  discarded: readonly string[];
  isRetry: boolean;
}>;

function turnOf(step: ObservedStep, { owner, due, made, discarded, isRetry }: Situation): Turn {
  const { name, found, unrendered } = step;
  if (unrendered) return { wait: failure('it could not be rendered before the delete') };
  if (!found) return { made, wait: failure('its stored manifest is missing') };
  const { form, destination } = found;
  if ('error' in destination) return { made, wait: ['Error', failure(destination.error)[1]] };
  const { kind, occupant } = destination;
  const misplaced = scopeProblem(owner, form.manifest, kind);
  if (misplaced) return { wait: failure(misplaced) };

  if (occupant && discarded.includes(occupant.metadata.uid))
    return { discard: occupant, wait: running('is being removed, and will then run again') };
  if (occupant && !isMadeFor(occupant, owner)) return { made, wait: failure(nameTakenMessage(occupant)) };
  if (occupant) {
    const state = stateOfStep(occupant, form.readinessChecks);
    // A snapshot that is being deleted saves nothing, while a Job's work stays done.
    if (state.is === 'done' && (isJob(occupant) || !isDeleting(occupant))) return { isDone: true };
    if (isRetry && (state.isReplaceable || isDeleting(occupant))) return { discard: occupant, wait: RUNNING };
    return { made: occupant.metadata.uid, wait: state.message ? failure(state.message) : RUNNING };
  }
  if (made && !isRetry) return { made, wait: failure('it was deleted before it had finished') };

  const earlier = annotationList(form.manifest, ANNOTATION.dependsOn).filter(
    (it) => it !== name && due.includes(it),
  );
  if (earlier.length > 0) return { wait: running(`runs after ${listSome(earlier)}`) };
  const manifest = manifestFor(owner, form.manifest, kind);
  return { create: { name, manifest, live: undefined, ready: false }, wait: RUNNING };
}

/** The status is written after the progress, and may be put off. A create that was refused is simply tried again. */
function showsOldFailure(owner: KubeObject, step: DeleteStep, { wait, create }: Turn): boolean {
  const isStillRefused = !!create && blockerOnStep(owner, step)?.reason === 'Refused';
  return hasFailed(owner, step) && wait?.[0] === 'BeforeDelete' && !isStillRefused;
}

/** Makes each `before-delete` resource once, and records how far it has got. The write of that brings the next pass. */
export function decideSteps(owner: KubeObject, steps: readonly ObservedStep[]): StepsPlan {
  const request = annotationOf(owner, ANNOTATION.retry);
  const before = stepProgressOf(owner) ?? { done: [], made: {}, discarded: [], retried: request };
  const isRetry = isRetryDue(owner);
  const made = new Map(Object.entries(before.made));
  const due = steps.map(({ name }) => name);
  const turns = steps.map((step) => ({
    step,
    ...turnOf(step, {
      owner,
      due,
      made: made.get(step.name),
      discarded: before.discarded,
      isRetry,
    }),
  }));
  const writes = turns.flatMap(({ create }) => create ?? []);
  const discard = turns.flatMap((turn) => turn.discard ?? []);
  const progress = stepProgressRecord(owner, {
    done: [...before.done, ...turns.flatMap(({ step, isDone }) => (isDone ? step.name : []))],
    made: Object.fromEntries(turns.flatMap((turn) => (turn.made ? [[turn.step.name, turn.made]] : []))),
    discarded: discard.map(({ metadata }) => metadata.uid),
    retried: request,
    answered:
      isRetry || turns.some((turn) => showsOldFailure(owner, turn.step, turn)) ? before.answered : request,
  });

  const listed = new Set(inventoryOf(owner).map(refKey));
  const unlisted = writes
    .map(({ manifest }) => refOf(manifest))
    .filter((ref) => !listed.has(refKey(ref)))
    .map((ref) => (owner.metadata.namespace ? { ...ref, namespace: undefined } : ref));
  const machinery = machineryOf(owner);
  const resourceRefs = [machinery.resourceRefs ?? [], unlisted].flat();
  return {
    action: 'runSteps',
    composite: applyMergePatch(owner, {
      metadata: { annotations: { [ANNOTATION.stepProgress]: progress } },
      ...(unlisted.length > 0 && atMachinery(machinery === owner.spec, { resourceRefs })),
    }),
    writes,
    discard,
    concealed: steps.flatMap(({ found }) => found?.form.concealed ?? []),
    waits: turns.flatMap(({ step: { name, ref }, wait }) =>
      wait ? [{ resource: name, kind: ref.kind, name: ref.name, reason: wait[0], message: wait[1] }] : [],
    ),
  };
}
