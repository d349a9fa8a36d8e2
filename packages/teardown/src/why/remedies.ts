import {
  ANNOTATION,
  dig,
  finalizersOf,
  isOnLeafwardRuntime,
  isPaused,
  type JsonObject,
  type Manifest,
  type ObjectRef,
  refOf,
} from '@leafward/model';
import { isReleasedComposite, isUsage } from '@leafward/model/api';
import type { Remedy } from './finding.ts';

const command =
  (program: Remedy['program']) =>
  (purpose: string, verb: string, object: Manifest | ObjectRef, ...args: string[]): Remedy => ({
    purpose,
    program,
    verb,
    object: 'metadata' in object ? refOf(object) : object,
    args,
  });

const kubectl = command('kubectl');
const leafward = command('leafward');

const patchSpec = (purpose: string, object: Manifest, spec: JsonObject) =>
  kubectl(purpose, 'patch', object, '--type=merge', '-p', JSON.stringify({ spec }));

export const unpause = (object: Manifest): Remedy =>
  isPaused(object)
    ? kubectl('resume it', 'annotate', object, `${ANNOTATION.paused}-`)
    : patchSpec('resume it', object, { managementPolicies: ['*'] });

export const unprotect = (object: Manifest): Remedy =>
  kubectl('allow the delete', 'annotate', object, '--overwrite', `${ANNOTATION.protected}=false`);

export function dropFinalizer(object: Manifest, finalizer: string): Remedy {
  const path = `/metadata/finalizers/${finalizersOf(object).indexOf(finalizer)}`;
  const patch = [
    { op: 'test', path, value: finalizer },
    { op: 'remove', path },
  ];
  const purpose = `only if whoever set ${finalizer} is gone for good, skip its work`;
  return kubectl(purpose, 'patch', object, '--type=json', '-p', JSON.stringify(patch));
}

export const skipCollector = (object: Manifest): Remedy =>
  kubectl('or stop waiting for the collector', 'delete', object, '--cascade=background');

export const inspect = (object: Manifest): Remedy =>
  kubectl('if this lasts, check that the provider is running; for its events', 'describe', object);

export function pastProviderError(object: Manifest): Remedy[] {
  const giveUp = 'or give up, and leave the external resource behind';
  if (isOnLeafwardRuntime(object)) {
    return [leafward('mend the cause, then try again', 'retry', object), leafward(giveUp, 'release', object)];
  }
  // Namespaced kinds have no deletionPolicy, and an explicit list of actions overrides it.
  const actions = dig(object, 'spec', 'managementPolicies');
  const byPolicy = !object.metadata.namespace && (!Array.isArray(actions) || actions.includes('*'));
  return [
    kubectl('mend the cause, and its provider tries again; for its events', 'describe', object),
    patchSpec(giveUp, object, byPolicy ? { deletionPolicy: 'Orphan' } : { managementPolicies: ['Observe'] }),
  ];
}

export const deleteFirst = (root: Manifest, purpose = 'delete it'): Remedy =>
  isUsage(root) ? kubectl(purpose, 'delete', root) : leafward(purpose, 'delete', root);

export const cascadeGuard = (guard: Manifest): Remedy =>
  patchSpec('or have the guard delete its dependents', guard, { strategy: 'Cascading' });

export const cascadeDefinition = (xrd: Manifest): Remedy =>
  kubectl(
    'have the delete take them all',
    'annotate',
    xrd,
    '--overwrite',
    `${ANNOTATION.deleteStrategy}=Cascading`,
  );

export const dropAnnotation = (object: Manifest, key: string): Remedy =>
  kubectl('break the cycle', 'annotate', object, `${key}-`);

export const retryDelete = (object: Manifest): Remedy =>
  kubectl(
    'satisfy the check that refuses; to see whether it now passes',
    'delete',
    object,
    '--dry-run=server',
  );

/** A name that would read as a flag is left out. The command then lists all that is withheld, and asks. */
export const approvePrune = (composite: Manifest, resource = '-'): Remedy =>
  leafward(
    'if this is a slip, undo the change that dropped it; if it is meant to go, approve that',
    'prune',
    composite,
    ...(resource.startsWith('-') ? [] : [resource]),
  );

export const askOperator = (composite: ObjectRef): Remedy =>
  leafward('for the details, ask someone who may read the composite to run', 'why', composite);

export const restore = (composite: Manifest): Remedy =>
  leafward(
    isReleasedComposite(composite) ? 'bring the composite back' : 'give it back its claim',
    'restore',
    composite,
  );

export const saveRemains = (released: Manifest): Remedy =>
  leafward('to keep what is left of them, stop that teardown', 'restore', released);

export const endGrace = (released: Manifest): Remedy => leafward('or end the grace now', 'delete', released);

export const showLogs = (job: Manifest): Remedy => kubectl('for its output', 'logs', job);

export const inspectStep = (object: Manifest): Remedy =>
  kubectl('for its status and events', 'describe', object);

export const retrySteps = (composite: Manifest): Remedy =>
  leafward('mend the cause, then run the step again', 'retry', composite);

export const skipSteps = (composite: Manifest): Remedy =>
  leafward('only if you can do without the step, go on with the delete', 'skip', composite);

export const inspectApi = (definition: Manifest | ObjectRef): Remedy =>
  kubectl('get the API to answer again; for its settings and conditions', 'describe', definition);

export const inspectPackage = (pkg: Manifest | ObjectRef): Remedy =>
  kubectl('for its conditions and events', 'describe', pkg);

export const dropApiService = (service: Manifest): Remedy =>
  kubectl('or, only if whatever served it is gone for good, unregister it', 'delete', service);

export const previewDelete = (object: Manifest): Remedy =>
  leafward('if you mean to delete it, see what that would take', 'plan delete', object);
