import { type KubeObject, LABEL, labelOf, type Manifest, sha256 } from '@leafward/model';
import type { Observed } from '../provider.ts';
import { describePlace, type External } from './external.ts';

/** An ownership mark, written as `[CLUSTER-NAME:]NAME@CLUSTER[.NAMESPACE]`. Those of 0.1.0 end before the `@`. */
type Mark = Readonly<{
  /** The ProviderConfig's `clusterName`. */
  clusterName?: string;
  /** `claim/NAMESPACE/NAME`, `composite/NAME` or `object/NAME`, after `namespace/NAMESPACE/` for a twin. */
  name: string;
  /** Digests of the UIDs of `kube-system` and of the claim's or the twin's namespace, which no namesake shares. */
  cluster?: string;
  namespace?: string;
}>;

/** Stands in `adoptFromClusters` for the marks that name no cluster. */
const LEGACY_CLUSTER = 'legacy';

const MARK = /^(?:([^:/]+):)?(.*?)(?:@(\w+)(?:\.(\w+))?)?$/s;

export function parseMark(text: string): Mark {
  const [, clusterName, name = '', cluster, namespace] = MARK.exec(text) ?? [];
  return { clusterName, name, cluster, namespace };
}

const formatMark = ({ clusterName, name, cluster, namespace }: Mark): string =>
  [clusterName && `${clusterName}:`, name, cluster && `@${cluster}`, namespace && `.${namespace}`].join('');

/** The mark as 0.1.0 wrote it. It stays the same through an upgrade and a restore from backup. */
export const namesIn = (mark: string): string =>
  formatMark({ ...parseMark(mark), cluster: undefined, namespace: undefined });

export const isLegacyMark = (mark: string | undefined): boolean => !!mark && !parseMark(mark).cluster;

/** The mark that the object would put on its thing. A File keeps an older one until its content changes. */
export const wantedMarkIn = (thing: External): string => thing.wantedOwner ?? thing.owner;

export const withWantedMark = (thing: External, mark: string): External => ({
  ...thing,
  wantedOwner: mark === thing.owner ? undefined : mark,
});

export const claimNamespaceOf = (object: Manifest): string | undefined =>
  labelOf(object, LABEL.claimName) && labelOf(object, LABEL.claimNamespace);

function topOf(object: Manifest): string {
  const namespace = claimNamespaceOf(object);
  if (namespace) return `claim/${namespace}/${labelOf(object, LABEL.claimName)}`;
  const composite = labelOf(object, LABEL.composite);
  return composite ? `composite/${composite}` : `object/${object.metadata.name}`;
}

/** A tenant can write any label, so the name of a twin's owner begins with where the twin is. */
export function ownerNameOf(object: Manifest): string {
  const { namespace } = object.metadata;
  return namespace ? `namespace/${namespace}/${topOf(object)}` : topOf(object);
}

/** What the cluster says about whose an object is. */
export type Provenance = Readonly<{
  clusterUid: string;
  /** The UID of the namespace whose claim is, or last was, bound to the composite above the object. */
  boundNamespaceUid?: string;
  /** What has the name of the claim's or the twin's namespace now. */
  namespace?: KubeObject;
}>;

const idOf = (uid: string) => sha256(uid).slice(0, 12);

const existedAt = (namespace: KubeObject, time = '') => (namespace.metadata.creationTimestamp ?? '') <= time;

/** An object can outlive its claim's namespace. It never passes to a later namespace of that name by itself. */
export function markFor(
  object: Manifest,
  { clusterUid, boundNamespaceUid, namespace }: Provenance,
  recorded: External | undefined,
  clusterName: string | undefined,
): string {
  const name = ownerNameOf(object);
  const isCurrent = namespace && existedAt(namespace, object.metadata.creationTimestamp);
  const uid = boundNamespaceUid ?? (isCurrent ? namespace.metadata.uid : undefined);
  const last = recorded && parseMark(wantedMarkIn(recorded));
  const kept = last?.name === name ? last.namespace : undefined;
  return formatMark({ clusterName, name, cluster: idOf(clusterUid), namespace: uid ? idOf(uid) : kept });
}

/** Whether the thing is this resource's: by its mark, or by its ID if someone has wiped the mark. */
export function isOurs(seen: Observed, mark: string, recorded: External | undefined): boolean {
  if (seen.owner === undefined) return seen.id === recorded?.id;
  return [mark, recorded?.owner, recorded?.wantedOwner].includes(seen.owner);
}

export type TakeoverFacts = Readonly<{
  wanted: External;
  recorded: External | undefined;
  /** The object came with its record, and has never been synced in this cluster. */
  isFromBackup: boolean;
  /** What this cluster's Tombstones say of the thing, and when each was made. */
  tombstones: readonly Readonly<{ external?: External; createdAt?: string }>[];
  namespace?: KubeObject;
  adoptUnmarked: boolean;
  adoptFromClusters?: readonly string[];
}>;

/** Whether a Tombstone shows that the same owner, in this cluster and this namespace, left the thing. */
const wasLeftToUs = (
  { owner: mark, id }: Observed,
  { wanted, tombstones, namespace }: TakeoverFacts,
): boolean =>
  tombstones.some(({ external, createdAt }) => {
    // A mark of 0.1.0 names no cluster, so a later thing with that name and mark may be another cluster's.
    if (!external || external.owner !== mark || (isLegacyMark(mark) && (external.id ?? id) !== id))
      return false;
    if (external.wantedOwner) return external.wantedOwner === wanted.owner;
    return mark === namesIn(wanted.owner) && (!namespace || existedAt(namespace, createdAt));
  });

/** Why the resource may not have a thing that exists. Undefined if it may. */
export function takeoverRefusal(seen: Observed, facts: TakeoverFacts): string | undefined {
  const { wanted, recorded } = facts;
  if (isOurs(seen, wanted.owner, recorded)) return undefined;
  const exists = `${describePlace(wanted)} exists and`;
  if (seen.owner === undefined) {
    if (facts.adoptUnmarked) return undefined;
    return `${exists} Leafward did not make it; choose another name, or set spec.adoptUnmarked on the ProviderConfig`;
  }
  if (wasLeftToUs(seen, facts)) return undefined;

  const [theirs, ours] = [parseMark(seen.owner), parseMark(wanted.owner)];
  const belongs = `${exists} belongs to ${namesIn(seen.owner)}`;
  if (theirs.name !== ours.name) return `${belongs}; choose another name`;
  // The mark may have changed since the backup was taken. The cluster that had the thing then gives way.
  if (facts.isFromBackup && seen.id === recorded?.id) return undefined;
  const cluster = theirs.cluster ?? LEGACY_CLUSTER;
  if (cluster !== ours.cluster && facts.adoptFromClusters?.includes(cluster)) return undefined;
  if (facts.tombstones.length > 0) {
    return `${belongs} of an earlier namespace or cluster; choose another name, or have an operator hand it over with: leafward restore`;
  }
  if (cluster === ours.cluster) {
    const earlier = theirs.namespace === ours.namespace ? '' : ' of an earlier namespace with that name';
    return `${belongs}${earlier}; choose another name, or have an operator change its mark to ${wanted.owner}`;
  }
  const where = theirs.cluster ? 'of another cluster' : 'of a cluster that its mark does not name';
  return `${belongs} ${where}; choose another name, or, if it is this cluster's now, list "${cluster}" in spec.adoptFromClusters of the ProviderConfig`;
}
