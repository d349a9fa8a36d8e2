import { ANNOTATION, holdsOn, isDeleting } from '@leafward/model';
import { expect } from '../rig/index.ts';

export const PROTECTED = ANNOTATION.protected;
export const protection = (value) => ({ annotations: { [PROTECTED]: value } });
export const setProtection = (cluster, target, value) =>
  cluster.patch(target, { metadata: protection(value) });

export const configMap = (name, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
});
export const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

export const end = ({ apiVersion, kind, metadata }) => ({
  apiVersion,
  kind,
  resourceRef: { name: metadata.name },
});

export const usage = (name, spec, kind = 'Usage', apiVersion = 'protection.crossplane.io/v1beta1') => ({
  apiVersion,
  kind,
  metadata: { name },
  spec,
});

export const guard = (name, { apiVersion, kind, metadata }, dependents, strategy?) => ({
  apiVersion: 'leafward.dev/v1alpha1',
  kind: 'DeletionGuard',
  metadata: { name },
  spec: {
    subject: { apiVersion, kind, name: metadata.name, namespace: metadata.namespace },
    dependents,
    strategy,
  },
});

export const held = (rig, target, reason = 'InUse') =>
  rig.until(
    target,
    (live) =>
      live.metadata.labels?.['leafward.dev/held'] === live.metadata.uid &&
      holdsOn(live).some((hold) => hold.reason === reason),
  );

export const free = (rig, target) => rig.until(target, (live) => holdsOn(live).length === 0);

export const refused = (cluster, target, message, policy?) =>
  expect(cluster.delete(target, policy)).rejects.toThrow(message);

/** Each is still there under its UID, and not terminating. */
export async function untouched(rig, ...objects) {
  for (const object of objects) {
    const live = await rig.get(object);
    expect(live?.metadata.uid, object.metadata.name).toBe(object.metadata.uid);
    expect(isDeleting(live), object.metadata.name).toBe(false);
  }
}

/** The names of these objects, in the order in which they went. */
export async function removalOrder(rig, ...objects) {
  const uids = new Set(objects.map(({ metadata }) => metadata.uid));
  const history = await rig.referee.history();
  return history
    .filter(({ removed, object }) => removed && uids.has(object.metadata.uid))
    .map(({ object }) => object.metadata.name);
}

/** Waits until Leafward has done all that it is going to do. It fails if that never happens. */
export const quiet = (rig) => rig.eventually(() => rig.referee.idle());
