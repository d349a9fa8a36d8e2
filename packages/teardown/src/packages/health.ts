import { type Condition, conditionOf, isPaused, type KubeObject, type Manifest } from '@leafward/model';
import { isPackage, SCALED_TO_ZERO } from '@leafward/model/api';
import { isManaged } from '../kinds.ts';
import type { Snapshot } from '../snapshot.ts';
import { isActiveRevision, providerRevisionsOf } from './relations.ts';

/** The first that is not True, of those that a package or a revision has in place of Ready. */
export const ailmentOf = (object: Manifest): Condition | undefined =>
  (isPackage(object) ? ['Healthy', 'Installed'] : ['Checked', 'RevisionHealthy', 'RuntimeHealthy', 'Healthy'])
    .map((type) => conditionOf(object, type))
    .find((condition) => condition && condition.status !== 'True');

export type Outage = Readonly<{ revision: KubeObject; message: string; since?: string }>;

function outageOf(revision: KubeObject): Outage | undefined {
  if (!isActiveRevision(revision)) return { revision, message: 'it has no active revision' };
  // Crossplane v1 has one condition for the revision and its pod. That of a paused revision may be old.
  const pod = conditionOf(revision, 'RuntimeHealthy') ?? conditionOf(revision, 'Healthy');
  if (!pod || isPaused(revision) || (pod.status !== 'False' && pod.reason !== SCALED_TO_ZERO))
    return undefined;
  return { revision, message: pod.message ?? pod.reason, since: pod.lastTransitionTime };
}

/** Why nothing looks after a managed resource. Nothing is known of a provider that no package runs. */
export function providerOutageOf(snapshot: Snapshot, object: Manifest): Outage | undefined {
  const revisions = isManaged(object) ? providerRevisionsOf(snapshot, object) : [];
  const active = revisions.filter(isActiveRevision);
  const outages = (active.length > 0 ? active : revisions).map(outageOf);
  return outages.includes(undefined) ? undefined : outages[0];
}
