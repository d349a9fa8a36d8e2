import { isStale, labelled, type Runtime, type ServedApis, type Turn } from '@leafward/core';
import { CLUSTER_ROLE, type Outcome, xrdNameOf, xrdStatus } from '@leafward/definition';
import {
  CRD,
  controllerOf,
  FINALIZER,
  finalizersOf,
  groupKindOf,
  hasFinalizer,
  isDeleting,
  type KubeObject,
  keyOf,
  LABEL,
  messageOf,
  parseKey,
  refKey,
  timestamp,
} from '@leafward/model';
import {
  ADMISSION_BINDING,
  ADMISSION_POLICY,
  annotationProblems,
  type Definition,
  definitionOf,
} from '@leafward/model/api';
import type { Context } from './context.ts';
import { establish, prepare } from './establish.ts';
import { COMPANIONS } from './sync-companions.ts';
import { terminate } from './terminate.ts';

const OWN_FINALIZERS: readonly string[] = [FINALIZER.defined, FINALIZER.offered, FINALIZER.foreground];

async function advance(context: Context, definition: Definition<KubeObject>): Promise<Outcome | undefined> {
  const { xrd } = definition;
  if (!isDeleting(xrd) && definition.onStandby) {
    await prepare(context, definition);
    return { state: 'standby' };
  }
  if (!isDeleting(xrd)) {
    const isServed = await establish(context, definition);
    return isServed ? { state: 'established', problems: annotationProblems(xrd) } : undefined;
  }
  if (!hasFinalizer(xrd, FINALIZER.defined) && !hasFinalizer(xrd, FINALIZER.offered)) return undefined;
  const external = finalizersOf(xrd).filter((finalizer) => !OWN_FINALIZERS.includes(finalizer));
  const message =
    external.length > 0
      ? `waiting for finalizer ${external.join(', ')}`
      : await terminate(context, definition);
  return message ? { state: 'terminating', message } : undefined;
}

async function reconcile(context: Context, key: string, turn: Turn): Promise<void> {
  const { runtime, apis, watches } = context;
  const { groupKind, name } = parseKey(key);
  const kind = apis.serving.xrdKinds.find((candidate) => groupKindOf(candidate) === groupKind);
  const xrd = kind && watches.cache(kind).get(name);
  if (!xrd || !apis.isInShard(xrd)) return;

  const definition = definitionOf(xrd);
  const report = async (outcome: Outcome) => {
    const latest = watches.cache(xrd).get(name);
    if (latest?.metadata.generation !== xrd.metadata.generation || latest?.metadata.uid !== xrd.metadata.uid)
      return;
    const isCountdown = outcome.state === 'terminating' && !turn.progressIsDue();
    if (!isCountdown) await runtime.writer.status(latest, xrdStatus(definition, outcome, timestamp()));
  };
  try {
    const outcome = await advance(context, definition);
    if (outcome) await report(outcome);
  } catch (error) {
    if (isStale(error)) throw error;
    runtime.events.record(
      xrd,
      'Warning',
      isDeleting(xrd) ? 'TerminateComposite' : 'RenderCRD',
      messageOf(error),
    );
    await report({ state: 'failed', message: messageOf(error) });
    throw error;
  }
}

/** Turns each XRD into its CRDs, roles and orphan refusal, and keeps a deleting one until its instances are gone. */
export async function startXrdController(runtime: Runtime, apis: ServedApis): Promise<void> {
  const watches = runtime.watches();
  const [crds, xrds, companions] = await Promise.all([
    watches.synced(CRD, labelled(LABEL.owned)),
    Promise.all(apis.serving.xrdKinds.map((kind) => watches.synced(kind))),
    Promise.all(
      [CLUSTER_ROLE, ADMISSION_POLICY, ADMISSION_BINDING].map((kind) => watches.synced(kind, COMPANIONS)),
    ),
  ]);
  const context: Context = { runtime, apis, watches, xrds, crds };
  const queue = runtime.controller('definition', { reconcile: (key, turn) => reconcile(context, key, turn) });

  for (const cache of xrds) cache.changes$.subscribe(({ object }) => queue.add(keyOf(object)));
  crds.changes$.subscribe(({ object, previous }) => {
    const owner = controllerOf(object) ?? (previous && controllerOf(previous));
    if (owner) queue.add(refKey(owner));
  });
  for (const cache of companions) {
    cache.changes$.subscribe(({ object, previous }) => {
      const name = previous && xrdNameOf(object);
      if (name) for (const kind of apis.serving.xrdKinds) queue.add(refKey({ ...kind, name }));
    });
  }
  apis.started$.subscribe((api) => {
    const instances = api.watches();
    instances.changes$.subscribe(({ deleted }) => {
      if (deleted && isDeleting(api.definition.xrd)) queue.add(keyOf(api.definition.xrd));
    });
    for (const kind of [api.definition.composite, api.definition.claim]) if (kind) instances.cache(kind);
  });
}
