// What a package's Deployment asks for, worked out as a kubelet would.
import {
  controllerOf,
  decodeSecret,
  digRecord,
  type KubeObject,
  type Labels,
  UserError,
} from '@leafward/model';
import { FUNCTION_REVISION } from '@leafward/model/api';
import type { Process } from '@leafward/sandbox';
import type { Container, Deployment, Reference, Variable, Volume } from './deployment.ts';

export type SourceKind = 'Secret' | 'ConfigMap' | 'ServiceAccount';
/** An object of the Deployment's namespace. */
export type Lookup = (kind: SourceKind, name: string) => KubeObject | undefined;

export type PodMount = Readonly<{
  path: string;
  /** In base64, by their path in the volume. Without them, it is an empty folder that can be written. */
  files?: Readonly<Record<string, string>>;
  subPath?: string;
}>;

/** Plain data, so that a change of anything that the program was given shows. */
export type PodSpec = Readonly<{
  name: string;
  namespace: string;
  revisionUid: string;
  isFunction: boolean;
  labels: Labels;
  annotations: Labels;
  image: string;
  pullPolicy: NonNullable<Container['imagePullPolicy']>;
  pullSecrets: readonly string[];
  process: Process;
  ports: NonNullable<Container['ports']>;
  mounts: readonly PodMount[];
  /** Whose token it gets. */
  account?: Readonly<{ name: string; uid: string }>;
  leftOut: readonly string[];
}>;

const accountOf = ({ spec }: Deployment) => spec.template.spec.serviceAccountName || 'default';

/** Every object that `podSpecOf` may look up. */
export function sourcesOf(deployment: Deployment): [SourceKind, string][] {
  const { containers, volumes = [] } = deployment.spec.template.spec;
  const [{ env = [], envFrom = [] }] = containers;
  const named = (kind: SourceKind, names: (string | undefined)[]) =>
    names.flatMap((name): [SourceKind, string][] => (name ? [[kind, name]] : []));
  return [
    ['ServiceAccount', accountOf(deployment)],
    ...named('Secret', [
      ...env.map(({ valueFrom }) => valueFrom?.secretKeyRef?.name),
      ...envFrom.map(({ secretRef }) => secretRef?.name),
      ...volumes.map(({ secret }) => secret?.secretName),
    ]),
    ...named('ConfigMap', [
      ...env.map(({ valueFrom }) => valueFrom?.configMapKeyRef?.name),
      ...envFrom.map(({ configMapRef }) => configMapRef?.name),
      ...volumes.map(({ configMap }) => configMap?.name),
    ]),
  ];
}

function dataOf(lookup: Lookup, kind: SourceKind, { name, optional }: Reference): Map<string, Buffer> {
  const object = lookup(kind, name);
  if (!object && !optional) throw new UserError(`${kind} ${name} does not exist`);
  if (kind === 'Secret') return new Map(Object.entries(decodeSecret(object)));
  const decoded = (field: string, encoding: BufferEncoding) =>
    Object.entries(digRecord(object, field) ?? {}).map(
      ([key, text]) => [key, Buffer.from(String(text), encoding)] as const,
    );
  return new Map([...decoded('data', 'utf8'), ...decoded('binaryData', 'base64')]);
}

function valueAt(lookup: Lookup, kind: SourceKind, reference: Reference, key: string): Buffer | undefined {
  const value = dataOf(lookup, kind, reference).get(key);
  if (!value && !reference.optional) throw new UserError(`${kind} ${reference.name} has no key ${key}`);
  return value;
}

/** `$(NAME)` stays as it is if there is no such variable, and `$$` is one dollar sign. */
const expand = (text: string, env: ReadonlyMap<string, string>): string =>
  text.replace(/\$\$|\$\(([^)]*)\)/g, (all, name?: string) =>
    name === undefined ? '$' : (env.get(name) ?? all),
  );

function fieldOf(deployment: Deployment, path: string): string | undefined {
  const { name, namespace, uid } = deployment.metadata;
  const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.*)'\]$/.exec(path) ?? [];
  if (map) return String(digRecord(deployment.spec.template.metadata, map)?.[key] ?? '');
  return {
    'metadata.name': name,
    'metadata.namespace': namespace,
    'metadata.uid': uid,
    'spec.serviceAccountName': accountOf(deployment),
  }[path];
}

function environmentOf(deployment: Deployment, lookup: Lookup, leftOut: string[]): Map<string, string> {
  const [{ env: variables = [], envFrom = [] }] = deployment.spec.template.spec.containers;
  const env = new Map<string, string>();
  for (const { prefix = '', secretRef, configMapRef } of envFrom) {
    const reference = secretRef ?? configMapRef;
    for (const [key, value] of reference ? dataOf(lookup, secretRef ? 'Secret' : 'ConfigMap', reference) : [])
      env.set(prefix + key, String(value));
  }
  function resolve({ name, value = '', valueFrom }: Variable): string | undefined {
    if (!valueFrom) return expand(value, env);
    const { fieldRef, secretKeyRef, configMapKeyRef } = valueFrom;
    const reference = secretKeyRef ?? configMapKeyRef;
    if (reference)
      return valueAt(lookup, secretKeyRef ? 'Secret' : 'ConfigMap', reference, reference.key)?.toString();
    const field = fieldRef && fieldOf(deployment, fieldRef.fieldPath);
    if (field === undefined) leftOut.push(`the variable ${name}`);
    return field;
  }
  for (const variable of variables) {
    const value = resolve(variable);
    if (value !== undefined) env.set(variable.name, value);
  }
  return env;
}

function filesOf({ name, secret, configMap, emptyDir }: Volume, lookup: Lookup): PodMount['files'] {
  if (emptyDir) return undefined;
  const source = secret ? { ...secret, name: secret.secretName } : configMap;
  if (!source)
    throw new UserError(
      `volume ${name} is no secret, configMap or emptyDir, which are all that up can mount`,
    );
  const kind = secret ? 'Secret' : 'ConfigMap';
  const files = source.items?.length
    ? source.items.map(({ key, path }) => [path, valueAt(lookup, kind, source, key)] as const)
    : [...dataOf(lookup, kind, source)];
  return Object.fromEntries(
    files.flatMap(([path, bytes]) => (bytes ? [[path, bytes.toString('base64')]] : [])),
  );
}

/** Throws a UserError that says what keeps the pod from starting. The package's container is the first. */
export function podSpecOf(deployment: Deployment, lookup: Lookup): PodSpec {
  const { name, namespace = '' } = deployment.metadata;
  const { metadata, spec } = deployment.spec.template;
  const [container, ...sidecars] = spec.containers;
  const account = lookup('ServiceAccount', accountOf(deployment));
  if (!account) throw new UserError(`ServiceAccount ${accountOf(deployment)} does not exist`);
  const leftOut = [...(spec.initContainers ?? []), ...sidecars].map((it) => `the container ${it.name}`);
  const env = environmentOf(deployment, lookup, leftOut);
  const { runAsUser, runAsGroup } = { ...spec.securityContext, ...container.securityContext };
  const pullSecrets = spec.imagePullSecrets ?? (account.imagePullSecrets as readonly Reference[] | undefined);
  const hasToken = spec.automountServiceAccountToken ?? account.automountServiceAccountToken ?? true;
  const revision = controllerOf(deployment);
  return {
    name,
    namespace,
    revisionUid: revision?.uid ?? '',
    isFunction: revision?.kind === FUNCTION_REVISION.kind,
    labels: metadata.labels ?? {},
    annotations: metadata.annotations ?? {},
    image: container.image,
    pullPolicy: container.imagePullPolicy ?? 'IfNotPresent',
    pullSecrets: (pullSecrets ?? []).map((it) => it.name),
    process: {
      hostname: name.slice(0, 63),
      command: container.command?.map((word) => expand(word, env)),
      args: container.args?.map((word) => expand(word, env)),
      env: Object.fromEntries(env),
      workingDir: container.workingDir,
      user: runAsUser,
      group: runAsGroup,
    },
    ports: container.ports ?? [],
    mounts: (container.volumeMounts ?? []).map(({ name, mountPath, subPath }) => ({
      path: mountPath,
      files: filesOf(spec.volumes?.find((volume) => volume.name === name) ?? { name }, lookup),
      subPath,
    })),
    account: hasToken ? { name: account.metadata.name, uid: account.metadata.uid } : undefined,
    leftOut,
  };
}
