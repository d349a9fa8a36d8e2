// The tests' control planes have no nodes. This stands in for them, as far as a Deployment's status goes.
import { listWatch } from '@leafward/core';
import { conditionOf, dig, digArray, isDeleting, type KubeObject, timestamp } from '@leafward/model';
import { DEPLOYMENT } from '@leafward/model/api';
import { mergeMap } from 'rxjs';
import type { Cluster } from './cluster.ts';

export type PodOptions = Readonly<{
  /** Which Deployments to run. By default, all in the namespace. */
  only?: (deployment: KubeObject) => boolean;
  /** Those whose pod never becomes ready. */
  fails?: (deployment: KubeObject) => boolean;
}>;

/** For `fails`: its image has `crash` in its tag. */
export const crashes = (deployment: KubeObject): boolean =>
  /:[^/]*crash/.test(String(dig(digArray(deployment, 'spec', 'template', 'spec', 'containers')[0], 'image')));

/** Reports each Deployment as available, and as having been so for a minute. Gives the function that stops it. */
export function runPods({ client }: Pick<Cluster, 'client'>, namespace: string, options: PodOptions = {}) {
  const { only = () => true, fails = () => false } = options;

  async function report(deployment: KubeObject) {
    if (!only(deployment) || isDeleting(deployment)) return;
    const { generation } = deployment.metadata;
    const isUp = !fails(deployment);
    const status = isUp ? 'True' : 'False';
    const isReported = dig(deployment, 'status', 'observedGeneration') === generation;
    if (isReported && conditionOf(deployment, 'Available')?.status === status) return;
    const replicas = Number(dig(deployment, 'spec', 'replicas'));
    const ready = isUp ? replicas : 0;
    const available = {
      type: 'Available',
      status,
      reason: isUp ? 'MinimumReplicasAvailable' : 'MinimumReplicasUnavailable',
      message: `Deployment ${isUp ? 'has' : 'does not have'} minimum availability.`,
      lastTransitionTime: timestamp(new Date(Date.now() - 60_000)),
    };
    const value = {
      observedGeneration: generation,
      replicas,
      updatedReplicas: replicas,
      readyReplicas: ready,
      availableReplicas: ready,
      conditions: [available],
    };
    // It may have gone meanwhile.
    await client.jsonPatch(deployment, [{ op: 'add', path: '/status', value }], 'status').catch(() => {});
  }

  const subscription = listWatch(client, DEPLOYMENT, { namespace })
    .pipe(
      mergeMap((event) =>
        event.type === 'LISTED'
          ? event.objects
          : event.type === 'ADDED' || event.type === 'MODIFIED'
            ? [event.object]
            : [],
      ),
      mergeMap(report),
    )
    .subscribe();
  return () => subscription.unsubscribe();
}
