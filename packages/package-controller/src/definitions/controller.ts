import { type Change, type StatusUpdate, startController, triggerKeys } from '@leafward/core';
import {
  type ConditionUpdate,
  CRD,
  conditionsOf,
  isPaused,
  type KubeObject,
  timestamp,
  withConditions,
} from '@leafward/model';
import { MRD } from '@leafward/model/api';
import { merge } from 'rxjs';
import type { Shared } from '../context.ts';
import { specPatchFor } from '../revisions/decide/objects.ts';
import { blocked, conditionFor, decide } from './decide.ts';

function updateOf(mrd: KubeObject, condition: ConditionUpdate): StatusUpdate {
  const conditions = withConditions(
    mrd,
    [{ ...condition, observedGeneration: mrd.metadata.generation }],
    timestamp(),
  );
  // The API server soon establishes the CRD or refuses its names, and either brings another reconcile.
  const isPending =
    condition.status === 'Unknown' && !conditionsOf(mrd).some(({ status }) => status !== 'Unknown');
  return { object: mrd, status: isPending ? undefined : { conditions } };
}

/** Gives each active ManagedResourceDefinition its CRD. A key is the name that the two share. */
export function startDefinitionController({ runtime, store }: Shared): void {
  const { client } = runtime;
  const mrds = store.cache(MRD);

  startController(runtime, {
    name: 'managed-resource-definitions',
    laneOf: () => '',
    triggers: [
      merge(mrds.changes$, store.changesOf(CRD)).pipe(
        triggerKeys(({ object: { metadata } }: Change) => (mrds.get(metadata.name) ? [metadata.name] : [])),
      ),
    ],
    async observe(name) {
      const crds = await store.synced(CRD);
      const mrd = mrds.get(name);
      return mrd && !isPaused(mrd) ? { mrd, crd: crds.get(name) } : undefined;
    },
    decide,
    async act(plan, { crd }) {
      if (plan.is !== 'due') return crd;
      const { manifest } = plan;
      return crd
        ? client.mergePatch(crd, { ...specPatchFor(manifest, crd), metadata: manifest.metadata })
        : client.create(manifest);
    },
    status: (crd, { mrd }, plan) => updateOf(mrd, conditionFor(plan, crd)),
    failureStatus: (message, _, observed) => observed && updateOf(observed.mrd, blocked(message)),
  });
}
