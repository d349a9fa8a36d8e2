import { type Client, Records } from '@leafward/core';
import { readOwners } from '@leafward/managed';
import { digString, type KubeObject, refOf } from '@leafward/model';
import { DELETION_RECORD, type RecordCause } from '@leafward/model/api';
import { entryOf } from '@leafward/teardown';

const SELF_REVIEW = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' };

async function whoAmI(client: Client): Promise<string | undefined> {
  const path = await client.collectionPath(SELF_REVIEW);
  const review = await client.transport.json({ method: 'POST', path, body: SELF_REVIEW });
  return digString(review, 'status', 'userInfo', 'username');
}

/** Notes in the history that a command takes Leafward's finalizer off a managed resource, so that its thing stays. */
export async function recordLettingGo(client: Client, object: KubeObject, message: string): Promise<void> {
  // The controller may be of a version that keeps no records.
  if (!(await client.discovery.findServed(DELETION_RECORD))) return;
  const cause: RecordCause = {
    reason: 'Released',
    message,
    object: refOf(object),
    user: await whoAmI(client),
  };
  const entry = entryOf(object, 'released');
  const owners = await readOwners(object, (ref) =>
    client.get({ ...ref, namespace: object.metadata.namespace }),
  );
  await new Records(client).keep(
    { entries: [{ ...entry, resource: { ...entry.resource, cause } }] },
    { action: 'Release', lineage: [object, ...owners], causeOf: () => cause },
  );
}
