import { isStale, startController, triggerAll, triggerSelf } from '@leafward/core';
import { isDeleting, isPaused, parseKey, timestamp, withConditions } from '@leafward/model';
import { ACTIVATION_POLICY, MRD } from '@leafward/model/api';
import pMap from 'p-map';
import { auditTime, filter } from 'rxjs';
import type { Shared } from '../context.ts';
import { isActiveMrd } from '../state/definitions.ts';
import { activates } from './decide.ts';

const CONCURRENCY = 8;
/** A provider brings its definitions by the hundred. */
const BATCH_MS = 250;

/** As Crossplane's chart does. Only for the first provider, and only if there is no policy: an activation cannot be undone. */
export async function createDefaultPolicy({ runtime, store }: Shared): Promise<void> {
  if (store.cache(ACTIVATION_POLICY).size > 0 || store.cache(MRD).size > 0) return;
  const { apiVersion, kind } = ACTIVATION_POLICY;
  await runtime.client
    .create({ apiVersion, kind, metadata: { name: 'default' }, spec: { activate: ['*'] } })
    .catch((error) => {
      if (!isStale(error)) throw error;
    });
}

/** Activates the ManagedResourceDefinitions that each policy names. */
export function startActivationController({ runtime, store }: Shared): void {
  const policies = store.cache(ACTIVATION_POLICY);
  const mrds = store.cache(MRD);

  startController(runtime, {
    name: 'activation-policies',
    triggers: [
      policies.changes$.pipe(triggerSelf()),
      mrds.changes$.pipe(
        filter(({ previous, deleted, initial }) => !initial && (deleted || !previous)),
        auditTime(BATCH_MS),
        triggerAll(policies),
      ),
    ],
    observe(key) {
      const policy = policies.get(parseKey(key).name);
      return policy && !isDeleting(policy) && !isPaused(policy) ? { policy, all: mrds.list() } : undefined;
    },
    decide: ({ policy, all }) => all.filter(({ metadata }) => activates(policy, metadata.name)),
    act: (matched) =>
      pMap(
        matched.filter((mrd) => !isActiveMrd(mrd)),
        (mrd) => runtime.client.jsonPatch(mrd, [{ op: 'add', path: '/spec/state', value: 'Active' }]),
        { concurrency: CONCURRENCY },
      ),
    status(_, { policy }, matched) {
      const running = {
        type: 'Healthy',
        status: 'True',
        reason: 'Running',
        observedGeneration: policy.metadata.generation,
      } as const;
      const activated = matched.length > 0 ? matched.map(({ metadata }) => metadata.name).sort() : undefined;
      return {
        object: policy,
        status: { conditions: withConditions(policy, [running], timestamp()), activated },
      };
    },
    failureStatus(message, _, observed) {
      const failed = { type: 'Healthy', status: 'False', reason: 'EncounteredErrors', message } as const;
      return (
        observed && {
          object: observed.policy,
          status: { conditions: withConditions(observed.policy, [failed], timestamp()) },
        }
      );
    },
  });
}
