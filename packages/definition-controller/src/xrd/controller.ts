import {
  labelled,
  type Runtime,
  type ServedApi,
  type ServedApis,
  type StatusUpdate,
  startController,
  triggerKeys,
  triggerOwner,
  triggerRelated,
  triggerSelf,
} from '@leafward/core';
import { CLUSTER_ROLE, xrdNameOf } from '@leafward/definition';
import { CRD, isDeleting, type KubeObject, keyOf, LABEL, refKey } from '@leafward/model';
import { ADMISSION_BINDING, ADMISSION_POLICY, definitionOf } from '@leafward/model/api';
import { filter, merge, mergeMap } from 'rxjs';
import { act } from './act.ts';
import { decide } from './decide.ts';
import { COMPANIONS, cachedXrd, observe, type Sources } from './observe.ts';
import { failureStatus, status } from './status.ts';

/** A terminating XRD waits for its last instance. */
function triggerOnInstanceGone(api: ServedApi) {
  const watches = api.watches();
  const kinds = [api.definition.composite, api.definition.claim ?? []].flat();
  return merge(...kinds.map((kind) => watches.cache(kind).changes$)).pipe(
    filter(({ deleted }) => deleted && isDeleting(api.definition.xrd)),
    triggerKeys(() => [keyOf(api.definition.xrd)]),
  );
}

/** Holds and finalizers change an XRD during a reconcile. The status stands for as long as the spec does. */
function onLatest(sources: Sources, update: StatusUpdate | undefined): StatusUpdate | undefined {
  if (!update) return undefined;
  const { uid, generation } = update.object.metadata;
  const latest = cachedXrd(sources, keyOf(update.object));
  const stands = latest?.metadata.uid === uid && latest.metadata.generation === generation;
  return stands ? { ...update, object: latest } : undefined;
}

/** Turns each XRD into its CRDs, roles and orphan refusal, and keeps a deleting one until its instances are gone. */
export async function startXrdController(runtime: Runtime, apis: ServedApis): Promise<void> {
  const { xrdKinds } = apis.serving;
  const watches = runtime.watches();
  const [crds, xrds, companions] = await Promise.all([
    watches.synced(CRD, labelled(LABEL.owned)),
    Promise.all(xrdKinds.map((kind) => watches.synced(kind))),
    Promise.all(
      [CLUSTER_ROLE, ADMISSION_POLICY, ADMISSION_BINDING].map((kind) => watches.synced(kind, COMPANIONS)),
    ),
  ]);
  const sources: Sources = { runtime, apis, watches, xrds, crds };
  const xrdKeysOf = (companion: KubeObject) => {
    const name = xrdNameOf(companion);
    return name ? xrdKinds.map((kind) => refKey({ ...kind, name })) : [];
  };
  startController(runtime, {
    name: 'definition',
    triggers: [
      merge(...xrds.map((cache) => cache.changes$)).pipe(triggerSelf()),
      crds.changes$.pipe(triggerOwner()),
      merge(...companions.map((cache) => cache.changes$)).pipe(
        filter(({ previous }) => previous !== undefined),
        triggerRelated(xrdKeysOf),
      ),
      apis.started$.pipe(mergeMap(triggerOnInstanceGone)),
    ],
    observe: (key) => observe(sources, key),
    decide,
    act: ({ steps }, { definition }) => act(runtime, definition.xrd, steps),
    status: (written, { definition }, { state }) => onLatest(sources, status(definition, state, written)),
    failureStatus(message, key, observed) {
      const xrd = observed?.definition.xrd ?? cachedXrd(sources, key);
      return xrd && onLatest(sources, failureStatus(definitionOf(xrd), message));
    },
  });
}
