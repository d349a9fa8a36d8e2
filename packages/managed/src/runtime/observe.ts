import type { Indexer } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  groupKindOf,
  isDeleting,
  type KubeObject,
  LABEL,
  labelOf,
  type Manifest,
  NAMESPACE,
  UserError,
} from '@leafward/model';
import { type Place, placeKey, readableExternalOf } from '../api/external.ts';
import { readOwners } from '../api/owners.ts';
import { claimNamespaceOf, type Provenance } from '../api/ownership.ts';
import { configKeyOf, isGuarded } from '../api/policy.ts';
import type { ManagedKind } from '../provider.ts';
import { type Context, findResource } from './context.ts';
import { type Candidates, candidatesOf, referrersOf } from './references.ts';

/** What the cluster says about one managed resource. Its service is asked later, under a lock. */
export type Observation = Readonly<{
  kind: ManagedKind;
  object: KubeObject;
  isGuarded: boolean;
  provenance: Provenance;
  /** The composites above it, if its mark or its Tombstone needs them. */
  owners: readonly KubeObject[];
  candidates: Candidates;
  /** For an object that is being deleted: those that refer to it, and another that stands for its thing. */
  referrers: readonly KubeObject[];
  rival?: KubeObject;
}>;

export async function observe(context: Context, key: string): Promise<Observation | undefined> {
  const { caches, watches, protect } = context;
  const namespaces = await watches.synced(NAMESPACE);
  await Promise.all([...caches.values()].map((cache) => cache.synced()));
  const found = findResource(context, key);
  if (!found) return undefined;
  const { kind, object } = found;
  context.expect(object);

  const clusterUid = namespaces.get('kube-system')?.metadata.uid;
  if (!clusterUid) throw new UserError('the namespace kube-system, which identifies the cluster, is missing');
  const claimNamespace = object.metadata.namespace ? undefined : claimNamespaceOf(object);
  const namespace = object.metadata.namespace ?? claimNamespace;
  const thing = isDeleting(object) ? readableExternalOf(object) : undefined;
  const owners =
    claimNamespace || (thing && labelOf(object, LABEL.composite)) ? await ownersAbove(context, object) : [];
  const top = owners.at(-1);
  return {
    kind,
    object,
    owners,
    isGuarded: isGuarded(kind, object, protect),
    candidates: await candidatesOf(watches, kind, object),
    referrers: isDeleting(object) ? referrersOf(caches, object) : [],
    rival: thing && rivalOf(context, kind, object, thing),
    provenance: {
      clusterUid,
      namespace: namespace ? namespaces.get(namespace) : undefined,
      boundNamespaceUid: claimNamespace && top && annotationOf(top, ANNOTATION.claimNamespaceUid),
    },
  };
}

/** Inside `leafward run` the composites are cached already, so this costs no request. */
const ownersAbove = ({ runtime }: Context, resource: KubeObject): Promise<KubeObject[]> =>
  readOwners(resource, async (ref) => {
    const cached = runtime.caches
      .synced()
      .map((cache) => cache.get(ref.name, ref.namespace) ?? cache.get(ref.name));
    return cached.find((it) => it?.metadata.uid === ref.uid) ?? runtime.client.get(ref);
  });

export const thingKey = (object: Manifest, place: Place): string =>
  `${groupKindOf(object)} ${configKeyOf(object)} ${placeKey(place)}`;

const byThing: Indexer = (object) => {
  const thing = readableExternalOf(object);
  return thing ? [thingKey(object, thing)] : [];
};

const seniority = ({ metadata }: KubeObject) =>
  `${metadata.creationTimestamp} ${metadata.name} ${metadata.namespace}`;

/** Another object that stands for the same thing, and was there first. */
export function rivalOf({ caches }: Context, kind: ManagedKind, object: KubeObject, place: Place) {
  const holders = caches.get(kind)?.find(byThing, thingKey(object, place)) ?? [];
  const [first] = holders.sort((a, b) => (seniority(a) < seniority(b) ? -1 : 1));
  return first && first.metadata.uid !== object.metadata.uid ? first : undefined;
}
