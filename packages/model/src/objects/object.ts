export type Kind = Readonly<{ apiVersion: string; kind: string }>;
export type ObjectRef = Kind & Readonly<{ name: string; namespace?: string }>;
export type Labels = Readonly<Record<string, string>>;
export type Propagation = 'Background' | 'Foreground';

export type OwnerReference = Kind &
  Readonly<{ name: string; uid: string; controller?: boolean; blockOwnerDeletion?: boolean }>;

export type Metadata = Readonly<{
  name: string;
  namespace?: string;
  generateName?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
  labels?: Labels;
  annotations?: Labels;
  finalizers?: readonly string[];
  ownerReferences?: readonly OwnerReference[];
}>;

/** An object as written in a file or about to be sent. */
export type Manifest = Kind & Readonly<{ metadata: Metadata; [field: string]: unknown }>;

/** An object as the API server stores it. Caches share these, so they are never changed in place. */
export type KubeObject = Manifest &
  Readonly<{ metadata: Readonly<{ uid: string; resourceVersion: string }> }>;

export const groupOf = ({ apiVersion }: Pick<Kind, 'apiVersion'>): string =>
  apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));

/** A kind as kubectl takes it, whatever other groups there are. */
export const qualifiedTypeOf = (kind: Kind): string => `${kind.kind.toLowerCase()}.${groupOf(kind)}`;

export const versionOf = ({ apiVersion }: Pick<Kind, 'apiVersion'>): string =>
  apiVersion.slice(apiVersion.indexOf('/') + 1);

/** `Kind.group`, which names a type whatever its version. */
export const groupKindOf = (kind: Kind): string => `${kind.kind}.${groupOf(kind)}`;

/** Whether its group is one of Kubernetes' own. */
export const isBuiltInKind = (kind: Kind): boolean => /^[^.]*$|\.k8s\.io$/.test(groupOf(kind));

export const sameKind = (a: Kind, b: Kind): boolean =>
  a.kind === b.kind && (a.apiVersion === b.apiVersion || groupOf(a) === groupOf(b));

export function refOf({ apiVersion, kind, metadata: { name, namespace } }: Manifest): ObjectRef {
  return namespace ? { apiVersion, kind, name, namespace } : { apiVersion, kind, name };
}

/** Names a place in the cluster, whatever the API version. A namesake has the same key and another UID. */
export const refKey = (ref: ObjectRef): string => `${groupKindOf(ref)}/${ref.namespace ?? ''}/${ref.name}`;

export const keyOf = (object: Manifest): string => refKey(refOf(object));

export function parseKey(key: string): { groupKind: string; namespace: string | undefined; name: string } {
  const [groupKind = '', namespace, name = ''] = key.split('/');
  return { groupKind, namespace: namespace || undefined, name };
}

const MAX_NAME = 253;
const SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;

/** Why the API server would refuse this as the name of most kinds. */
export const nameProblem = (name: string): string | undefined =>
  name.length <= MAX_NAME && SUBDOMAIN.test(name)
    ? undefined
    : `is not a valid name: at most ${MAX_NAME} lower-case letters, digits, "-" and ".", with a letter or digit at each end`;

/** For messages: `Database team-a/orders`. */
export const describeRef = ({ kind, namespace, name }: ObjectRef): string =>
  `${kind} ${namespace ? `${namespace}/` : ''}${name}`;

export const describe = (object: Manifest): string => describeRef(refOf(object));

export const labelOf = (object: Manifest, key: string): string | undefined => object.metadata.labels?.[key];

export const annotationOf = (object: Manifest, key: string): string | undefined =>
  object.metadata.annotations?.[key];

export const isDeleting = (object: Manifest): boolean => object.metadata.deletionTimestamp !== undefined;

export const hasLabels = (object: Manifest, labels: Labels = {}): boolean =>
  Object.entries(labels).every(([key, value]) => labelOf(object, key) === value);

/** RFC 3339 in whole seconds, as the API server writes times. */
export const timestamp = (time: Date = new Date()): string => `${time.toISOString().slice(0, 19)}Z`;

export const SECRET: Kind = { apiVersion: 'v1', kind: 'Secret' };
export const NAMESPACE: Kind = { apiVersion: 'v1', kind: 'Namespace' };
export const CRD: Kind = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
