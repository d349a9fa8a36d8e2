import { ANNOTATION, refOf, timestamp } from '@leafward/model';
import type { Cluster, Target } from './cluster.ts';

/** A `before-delete` Job, as a Composition's `base`. */
export const backupJob = (namespace?: string) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { namespace, annotations: { [ANNOTATION.beforeDelete]: 'true' } },
  spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'dump', image: 'dump' }] } } },
});

/** Writes the status that Kubernetes gives a Job whose Pod has ended. The control plane has no nodes to run one. */
export async function endJob(cluster: Cluster, target: Target, outcome: 'Complete' | 'Failed') {
  const job = await cluster.until(target);
  const now = timestamp();
  const [cause, reason, counts] =
    outcome === 'Complete'
      ? ['SuccessCriteriaMet', 'CompletionsReached', { succeeded: 1, completionTime: now }]
      : ['FailureTarget', 'BackoffLimitExceeded', { failed: 1 }];
  const conditions = [cause, outcome].map((type) => ({
    type,
    status: 'True',
    reason,
    lastTransitionTime: now,
  }));
  await cluster.client.transport.json({
    method: 'PATCH',
    path: `${await cluster.client.pathOf(refOf(job))}/status`,
    contentType: 'application/merge-patch+json',
    body: { status: { startTime: now, conditions, ...counts } },
  });
  return job;
}
