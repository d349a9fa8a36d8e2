import {
  digRecord,
  digString,
  FINALIZER,
  finalizersOf,
  groupKindOf,
  isDeleting,
  isLeafwardKind,
  isOwned,
  type Kind,
  type KubeObject,
  keyOf,
  type Manifest,
  NAMESPACE,
  type ObjectRef,
  ownersOf,
  parseKey,
  type RecordedNeed,
  refKey,
  refOf,
} from '@leafward/model';
import { configCloseness } from './infer/choose.ts';
import { mentionsOf } from './infer/mentions.ts';
import { isManaged } from './kinds.ts';

// What a managed resource cannot be deleted without. The hold controller holds it, and `plan` and `why` explain it.

type ScopedKind = Kind & Readonly<{ namespaced: boolean }>;

/** `config` is the ProviderConfig that leads to the target, unless the target is that config or its usage record. */
export type Need = Readonly<{ target: ObjectRef; config?: KubeObject }>;

export type NeedLookup = Readonly<{
  /** The kinds of ProviderConfigs and of ProviderConfigUsages. */
  kinds: readonly ScopedKind[];
  get(ref: ObjectRef): KubeObject | undefined;
  /** The objects that name this as their connection Secret. */
  writersOf(secret: ObjectRef): readonly KubeObject[];
  /** The claim or composite at the top of the object's tree, or else the object. */
  rootOf(object: KubeObject): KubeObject;
}>;

function providersRef(resource: Manifest, kinds: readonly ScopedKind[], kind: string, name: string) {
  const [closest] = kinds
    .filter((other) => other.kind === kind && configCloseness(resource, other) > 0)
    .sort((a, b) => configCloseness(resource, b) - configCloseness(resource, a));
  const { namespace } = resource.metadata;
  if (!closest || (closest.namespaced && !namespace)) return undefined;
  return {
    apiVersion: closest.apiVersion,
    kind,
    name,
    namespace: closest.namespaced ? namespace : undefined,
  };
}

export function configRefOf(resource: Manifest, kinds: readonly ScopedKind[]): ObjectRef | undefined {
  const [kind, name] = ['kind', 'name'].map((field) =>
    digString(resource, 'spec', 'providerConfigRef', field),
  );
  return name ? providersRef(resource, kinds, kind || 'ProviderConfig', name) : undefined;
}

/** Once only the collector's finalizers are left, to go on holding would make a foreground delete wait for itself. */
const isProviderDone = (resource: Manifest) =>
  isDeleting(resource) &&
  finalizersOf(resource).every((name) => name === FINALIZER.foreground || name === FINALIZER.orphan);

/** Whoever may write a ProviderConfig in one namespace must not thereby keep another namespace from going. */
function secretsReadBy(config: KubeObject, lookup: NeedLookup): ObjectRef[] {
  const { namespace } = config.metadata;
  const isPlatforms = !namespace || lookup.rootOf(config) !== config;
  const secrets = mentionsOf(config).flatMap(({ secret }) => (secret?.namespace ? [secret] : []));
  return secrets.filter((secret) => isPlatforms || secret.namespace === namespace);
}

/**
 * Admission keeps the namespace controller from a ProviderConfigUsage. In a terminating namespace, where the provider
 * cannot make it again, the garbage collector has to be kept from it too, in case of a foreground delete.
 */
function usageRecordOf(resource: KubeObject, lookup: NeedLookup): Need[] {
  const { namespace: name, uid } = resource.metadata;
  const namespace = name && lookup.get({ ...NAMESPACE, name });
  const target =
    namespace && isDeleting(namespace) && providersRef(resource, lookup.kinds, 'ProviderConfigUsage', uid);
  return target ? [{ target }] : [];
}

/** What has to be held for a managed resource. That leaves out what its own tree's teardown already keeps. */
export function needsOf(resource: KubeObject, lookup: NeedLookup): Need[] {
  const configRef = configRefOf(resource, lookup.kinds);
  if (!configRef || isProviderDone(resource)) return [];
  const config = lookup.get(configRef);
  const secrets = config ? secretsReadBy(config, lookup) : [];
  const throughConfig = (target: ObjectRef): Need => ({ target, config });
  if (isLeafwardKind(resource)) return [{ target: configRef }, ...secrets.map(throughConfig)];
  if (!config) return usageRecordOf(resource, lookup);

  const root = lookup.rootOf(resource);
  const isInTree = (object: KubeObject | undefined) =>
    !!object && keyOf(lookup.rootOf(object)) === keyOf(root);
  // A teardown sees that a resource needs a Secret only if it has the ProviderConfig between them too.
  const isOrdered = (object: KubeObject | undefined) => isInTree(config) && isInTree(object);
  const isOutOfCollectorsReach = !config.metadata.namespace && ownersOf(config).length === 0;
  // A kubeconfig is of no use once its cluster is gone. A writer that uses the same config cannot go last.
  const usesConfig = (writer: KubeObject) => {
    const its = configRefOf(writer, lookup.kinds);
    return !!its && refKey(its) === keyOf(config);
  };
  const writers = secrets
    .flatMap((secret) => lookup.writersOf(secret))
    .filter((writer) => isManaged(writer) && isOwned(writer) && !usesConfig(writer) && !isOrdered(writer));
  return [
    ...(isInTree(config) || isOutOfCollectorsReach ? [] : [{ target: configRef }]),
    ...secrets.filter((secret) => !isOrdered(lookup.get(secret))).map(throughConfig),
    ...writers.map(refOf).map(throughConfig),
    ...usageRecordOf(resource, lookup),
  ];
}

function namesConfig(resource: Manifest, configKey: string): boolean {
  const { groupKind, namespace, name } = parseKey(configKey);
  const ref = digRecord(resource, 'spec', 'providerConfigRef');
  return (
    ref?.name === name &&
    groupKind.startsWith(`${digString(ref, 'kind') || 'ProviderConfig'}.`) &&
    [undefined, resource.metadata.namespace].includes(namespace)
  );
}

/** Whether this resource may be a cause of the hold, which names kinds and ProviderConfigs but no resource. */
export const mayHaveNeed = (resource: Manifest, { kinds, configs }: RecordedNeed): boolean =>
  isManaged(resource) &&
  kinds.includes(groupKindOf(resource)) &&
  (configs?.some((key) => namesConfig(resource, key)) ?? true);
