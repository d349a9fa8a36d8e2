import { blockersOf, conditionOf, type KubeObject, refOf } from '@leafward/model';
import { expect, type Rig } from '../rig/index.ts';

export const ANCHOR = { apiVersion: 'leafward.dev/v1alpha1', kind: 'ClaimAnchor' };
export const BACKUP = 'example.org/backup';

export const secretNamed = (name: string, namespace?: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  name,
  namespace,
});

export const patch = (fromFieldPath: string, toFieldPath: string, rest = {}) => ({
  type: 'FromCompositeFieldPath',
  fromFieldPath,
  toFieldPath,
  ...rest,
});

/** The kinds of those objects, in the order in which they went. */
export async function kindsInRemovalOrder(rig: Rig, objects: readonly KubeObject[]): Promise<string[]> {
  const uids = objects.map(({ metadata }) => metadata.uid);
  return (await rig.referee.removals())
    .filter(({ metadata }) => uids.includes(metadata.uid))
    .map(({ kind }) => kind);
}

/** The propagation policy of each delete that Leafward got through for that kind. */
export const deletePolicies = (rig: Rig, plural: string) =>
  rig.audit
    .writesBy()
    .filter(
      (it) => it.verb === 'delete' && it.objectRef?.resource === plural && it.responseStatus?.code === 200,
    )
    .map(({ requestObject }) => requestObject.propagationPolicy);

export const failureOf = async (rig: Rig, target, type = 'Synced', status = 'False') =>
  conditionOf(await rig.condition(target, type, status), type)?.message;

/** Waits for this failure. A first reconcile may report another, which passes. */
export const failsWith = (rig: Rig, target, message: RegExp, type = 'Synced', status = 'False') =>
  rig.until(target, (live) =>
    expect(conditionOf(live, type)).toMatchObject({ status, message: expect.stringMatching(message) }),
  );

/** Waits for a blocker with these fields. An earlier one may have the same reason. */
export const blockedWith = (rig: Rig, target, fields: object) =>
  rig.until(target, (live) => expect(blockersOf(live)).toContainEqual(expect.objectContaining(fields)));

export const blockedByError = (rig: Rig, target, message: RegExp) =>
  blockedWith(rig, target, { reason: 'Error', message: expect.stringMatching(message) });

/** True of each object that exists and has not been asked to go. */
export const untouched = async (rig: Rig, ...objects: KubeObject[]) =>
  (await Promise.all(objects.map((object) => rig.get(object)))).every(
    (live, index) => live?.metadata.uid === objects[index]?.metadata.uid && !live?.metadata.deletionTimestamp,
  );

export const warningsOf = (rig: Rig, { metadata }: KubeObject) =>
  rig.eventually(async () => {
    const fieldSelector = `involvedObject.uid=${metadata.uid},type=Warning`;
    const { objects } = await rig.client.list({ apiVersion: 'v1', kind: 'Event' }, { fieldSelector });
    return objects.length > 0 && objects.map(({ message }) => message).join('\n');
  });

/** A generated CRD keeps only the status fields that its XRD declares. */
export const SCHEMA_WITH_ID = {
  type: 'object',
  properties: {
    spec: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    status: { type: 'object', properties: { id: { type: 'string' } } },
  },
};

/** A JSON Patch under another field manager than Leafward's, which the rig's own client shares. */
export async function editAs(rig: Rig, fieldManager: string, object: KubeObject, body, subresource = '') {
  const path = (await rig.client.pathOf(refOf(object))) + subresource;
  const contentType = 'application/json-patch+json';
  return rig.client.transport.json({ method: 'PATCH', path, query: { fieldManager }, contentType, body });
}
