import { unlessForbidden } from '@leafward/core';
import {
  describeRef,
  digString,
  groupKindOf,
  INSTALLED_SELECTOR,
  type KubeObject,
  LABEL,
  labelOf,
  refOf,
} from '@leafward/model';
import { indexBy, isXrd, kindsDefinedBy, type Snapshot } from '@leafward/teardown';
import { durationMsOf, LEASE, leaseNameOf } from '../leases.ts';
import type { Cluster } from '../resolve.ts';
import { isServed } from './members.ts';
import type { Trouble } from './troubles.ts';

// Every status is as old as its controller's last write, so good news counts only while that one runs.

/** The Leases that nobody renews, and the XRDs, which say whose kind is whose. */
export type Absences = Readonly<{ leases: readonly KubeObject[]; xrds: readonly KubeObject[] }>;

const renewalOf = (lease: KubeObject) => digString(lease, 'spec', 'renewTime');

/** A standby needs one term to take over. An earlier installation may have left a namesake in another namespace. */
export function lapsedAmong(leases: readonly KubeObject[], now: number): KubeObject[] {
  const timeOf = (lease: KubeObject) => Date.parse(renewalOf(lease) ?? '') || 0;
  return [...indexBy(leases, ({ metadata }) => metadata.name).values()]
    .flatMap((namesakes) => namesakes.sort((a, b) => timeOf(b) - timeOf(a)).slice(0, 1))
    .filter((lease) => now - timeOf(lease) > 2 * durationMsOf(lease));
}

/** Undefined if the reader may not list Leases. They are not watched, since each changes every few seconds. */
export async function readAbsences({ client, catalog }: Cluster): Promise<Absences | undefined> {
  const listed = await unlessForbidden(client.list(LEASE, { labelSelector: INSTALLED_SELECTOR }));
  if (!listed) return undefined;
  const leases = lapsedAmong(listed.objects, Date.now());
  const kinds = leases.length > 0 ? catalog.preferred().filter(isXrd) : [];
  const xrds = await Promise.all(kinds.map((kind) => unlessForbidden(client.list(kind))));
  return { leases, xrds: xrds.flatMap((it) => it?.objects ?? []) };
}

/** `served` are the members that Leafward looks after. The Lease of a shard that has none of them is of no concern. */
export function absenceTroublesOf({ leases, xrds }: Absences, served: readonly KubeObject[]): Trouble[] {
  const xrdsOf = indexBy(xrds, (xrd) => kindsDefinedBy(xrd).map(groupKindOf));
  const needed = [...new Set(served.map(groupKindOf))].map((kind) => {
    const [xrd] = xrdsOf.get(kind) ?? [];
    return leaseNameOf(xrd && labelOf(xrd, LABEL.shard));
  });
  return leases
    .filter(({ metadata }) => needed.includes(metadata.name))
    .map((lease) => {
      const subject = refOf(lease);
      const message =
        'Leafward is not running, so nothing is made or deleted, and every state here may be old';
      const purpose = 'start Leafward; to see which process led last';
      return {
        state: 'Failing',
        finding: { object: subject, message, since: renewalOf(lease), remedies: [] },
        subject,
        remedies: [{ purpose, program: 'kubectl', verb: 'describe', object: subject, args: [] }],
      };
    });
}

/** What to tell someone who asks about this one object, if its controller does not run. */
export async function absenceNoteOn(
  cluster: Cluster,
  snapshot: Snapshot,
  object: KubeObject,
): Promise<string | undefined> {
  const served = snapshot.lineageOf(object).filter((it) => isServed(snapshot, it));
  const absences = served.length > 0 ? await readAbsences(cluster) : undefined;
  const [trouble] = absences ? absenceTroublesOf(absences, served) : [];
  return trouble?.subject && `${describeRef(trouble.subject)}: ${trouble.finding.message}`;
}
