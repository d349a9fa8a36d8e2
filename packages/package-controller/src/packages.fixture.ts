import {
  applyMergePatch,
  controllerRefTo,
  FINALIZER,
  type JsonObject,
  type KubeObject,
  ownedLabel,
} from '@leafward/model';
import { PACKAGE_LABEL, PACKAGE_TYPES, REVISION_FINALIZER } from '@leafward/model/api';
import { type RevisionState, stateAnnotation } from './state/revision.ts';
import type { Installed } from './state/store.ts';

export const HOST = 'registry.example.org';
export const NOW = Date.parse('2027-01-01T12:00:00Z');
export const DELETED = { metadata: { deletionTimestamp: '2027-01-01T11:00:00Z' } };
export const CASCADING = { metadata: { annotations: { 'leafward.dev/delete-strategy': 'Cascading' } } };

export const edit = (object: KubeObject, ...patches: JsonObject[]): KubeObject =>
  patches.reduce<KubeObject>(applyMergePatch, object);

export const objectOf = (
  apiVersion: string,
  kind: string,
  name: string,
  ...patches: JsonObject[]
): KubeObject =>
  edit(
    { apiVersion, kind, metadata: { name, uid: `${kind} ${name}`, resourceVersion: '1', generation: 1 } },
    ...patches,
  );

/** `{ Healthy: 'True' }`, or with a message `{ Healthy: 'False: why' }`. */
export const saying = (conditions: Record<string, string>, observedGeneration = 1) => ({
  status: {
    conditions: Object.entries(conditions).map(([type, text]) => {
      const [status, message] = text.split(': ');
      return { type, status, message, observedGeneration };
    }),
  },
});

export const HEALTHY = saying({ RevisionHealthy: 'True', RuntimeHealthy: 'True' });

/** `image` is `NAME:TAG`. */
export const packageOf = (kind: string, image: string, ...patches: JsonObject[]): KubeObject =>
  objectOf(
    'pkg.crossplane.io/v1',
    kind,
    image.split(':')[0] ?? '',
    { metadata: { finalizers: [FINALIZER.package] }, spec: { package: `${HOST}/${image}` } },
    ...patches,
  );

/** It is named `NAME-TAG`, and is Active if its state has `activatedAt`. */
export function revisionOf(
  pkg: KubeObject,
  tag: string,
  number: number,
  state: RevisionState,
  ...patches: JsonObject[]
) {
  const { name } = pkg.metadata;
  const metadata = {
    labels: { [PACKAGE_LABEL.package]: name, ...ownedLabel(pkg) },
    annotations: stateAnnotation({ digest: `sha256:${tag}`, ...state }),
    ownerReferences: [controllerRefTo(pkg)],
    finalizers: [REVISION_FINALIZER],
  };
  const spec = {
    image: `${HOST}/${name}:${tag}`,
    revision: number,
    desiredState: state.activatedAt ? 'Active' : 'Inactive',
    ...(pkg.kind !== 'Configuration' && { tlsServerSecretName: `${name}-tls-server` }),
    ...(pkg.kind === 'Provider' && { tlsClientSecretName: `${name}-tls-client` }),
  };
  return objectOf(pkg.apiVersion, `${pkg.kind}Revision`, `${name}-${tag}`, { metadata, spec }, ...patches);
}

export const activeSince = (minutes: number): RevisionState => ({
  activatedAt: new Date(NOW - minutes * 60_000).toISOString(),
});

export const installedOf = (pkg: KubeObject, ...revisions: KubeObject[]): Installed => ({
  type: PACKAGE_TYPES.find(({ name }) => name === pkg.kind) ?? PACKAGE_TYPES[0],
  pkg,
  revisions,
});

export const crdOf = (plural: string, ...patches: JsonObject[]): KubeObject =>
  objectOf('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${plural}.example.org`, ...patches);

export const mrdOf = (plural: string, ...patches: JsonObject[]): KubeObject =>
  objectOf(
    'apiextensions.crossplane.io/v1alpha1',
    'ManagedResourceDefinition',
    `${plural}.example.org`,
    { spec: { state: 'Active', versions: [{ name: 'v1', storage: true }] } },
    ...patches,
  );

export const controlledBy = (owner: KubeObject) => ({
  metadata: { ownerReferences: [controllerRefTo(owner)] },
});

export const heldFor = ({ metadata }: KubeObject, cause: string) => ({
  metadata: {
    labels: { 'leafward.dev/held': metadata.uid },
    annotations: {
      'leafward.dev/in-use-because': cause,
      'leafward.dev/held-by': '{"inUse":["Provider.pkg.crossplane.io"]}',
    },
  },
});
