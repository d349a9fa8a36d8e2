import {
  claimRefOf,
  describe,
  describeRef,
  type KubeObject,
  type ObjectRef,
  refKey,
  refOf,
  UserError,
} from '@leafward/model';
import type { Snapshot } from '@leafward/teardown';
import type { ObjectName } from '../resolve.ts';
import { type Cluster, notFound, resolveRef } from '../resolve.ts';
import { releasedFor } from './released.ts';
import { type Scope, survey } from './survey.ts';

export type Subject = Readonly<{ object: KubeObject; snapshot: Snapshot }>;

export async function readSubject(cluster: Cluster, ref: ObjectRef, opens: Scope['opens']): Promise<Subject> {
  const snapshot = await survey(cluster, { roots: [ref], opens });
  return subjectIn(cluster, snapshot, ref);
}

function subjectIn({ catalog }: Cluster, snapshot: Snapshot, ref: ObjectRef): Subject {
  const object = snapshot.get(ref);
  if (object) return { object, snapshot };
  const fault = snapshot.faultOf(ref);
  if (fault) throw new UserError(`${describeRef(ref)} cannot be read: ${fault.message}`);
  throw snapshot.isHidden(ref)
    ? new UserError(`${describeRef(ref)} is not yours to read`)
    : notFound(catalog, ref);
}

/** A deleted claim or composite may be gone at once, and what one wants to know about is what it has left. */
export async function readSubjectOrRemains(
  cluster: Cluster,
  name: ObjectName,
  namespace: string | undefined,
  opens: Scope['opens'],
): Promise<Subject & Readonly<{ note?: string }>> {
  const ref = resolveRef(cluster, name, namespace);
  const snapshot = await survey(cluster, { roots: [ref], opens });
  const released = !snapshot.get(ref) && (await releasedFor(cluster.client, ref));
  if (released) {
    const note = `${describeRef(ref)} is gone, but ${describe(released)} has its resources.`;
    return { ...(await readSubject(cluster, refOf(released), opens)), note };
  }
  const xrd = snapshot.get(ref) || !ref.namespace ? undefined : snapshot.definitionOf(ref)?.xrd;
  if (!xrd) return subjectIn(cluster, snapshot, ref);
  const instances = await survey(cluster, {
    roots: [refOf(xrd)],
    opens: (object) => object.metadata.uid === xrd.metadata.uid,
  });
  const composite = instances.contentsOf(xrd).find((instance) => {
    const claim = claimRefOf(instance);
    return claim && refKey(claim) === refKey(ref);
  });
  if (!composite) return subjectIn(cluster, snapshot, ref);
  const note = `${describeRef(ref)} is gone, but its composite ${describe(composite)} is not.`;
  return { ...(await readSubject(cluster, refOf(composite), opens)), note };
}
