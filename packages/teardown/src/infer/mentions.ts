import {
  connectionSecretOf,
  digString,
  groupKindOf,
  isClaim,
  isComposite,
  isRecord,
  type JsonObject,
  type Manifest,
  type ObjectRef,
  SECRET,
} from '@leafward/model';
import { isUsage } from '@leafward/model/api';
import { perObject } from '../collections.ts';
import { isGuard } from '../kinds.ts';
import type { InferredSource } from '../order/edge.ts';
import { type Choose, chooseByExternalId, chooseProviderConfig, chooseReferent } from './choose.ts';
import { NAME } from './names.ts';

/** A place where an object names something that it may depend on. Without `choose`, all who answer are meant. */
export type Mention = Readonly<{
  name: string;
  source: InferredSource;
  via: string;
  choose?: Choose;
  secret?: ObjectRef;
}>;

const mentionOfSecret = (namespace: string | undefined, name: string, via: string): Mention => ({
  name: NAME.secret(namespace, name),
  source: 'secret',
  via,
  secret: { ...SECRET, name, namespace },
});

/** Fields that describe or select, or that name what the object writes. */
const UNREAD =
  /^(tags|tagsAll|labels|annotations|description|writeConnectionSecretToRef|publishConnectionDetailsTo)$|[sS]elector$/;
const REFERENCE = /Refs?$|^(dependsOn|patchesFrom|dataSource)$/;

/**
 * These point from a thing back at whoever has it: a volume at its claim, a snapshot's content at the snapshot, a
 * bucket or a host at its consumer. The thing outlasts that user, so waiting for it would never end.
 */
const BACK_REFERENCE = /^(claim|bucketClaim|consumer|volumeSnapshot|volumeGroupSnapshot)Ref$/;

/** Fields that name an object of this kind, which a finalizer keeps for as long as it is so used. */
const BINDINGS = new Map([
  ['volumeName', 'PersistentVolume'],
  ['claimName', 'PersistentVolumeClaim'],
  ['persistentVolumeClaimName', 'PersistentVolumeClaim'],
  ['volumeAttributesClassName', 'VolumeAttributesClass'],
  ['volumeSnapshotContentName', 'VolumeSnapshotContent'],
  ['volumeGroupSnapshotContentName', 'VolumeGroupSnapshotContent'],
  ['resourceClaimName', 'ResourceClaim'],
  ['gatewayClassName', 'GatewayClass'],
]);

function mentionOfRef(
  holder: Manifest,
  parent: JsonObject,
  field: string,
  ref: JsonObject,
  via: string,
): Mention[] {
  const target = digString(ref, 'name');
  if (!target) return [];
  const name = NAME.object(target);
  if (field === 'providerConfigRef') {
    return [{ name, source: 'provider-config', via, choose: chooseProviderConfig(holder, ref) }];
  }
  if (/secret(Key)?Refs?$/i.test(field) || ref.kind === 'Secret') {
    const namespace = digString(ref, 'namespace') ?? holder.metadata.namespace;
    return [mentionOfSecret(namespace, target, via)];
  }
  // An author cannot know a UID, so a controller has written this to note what it has bound or made.
  if (ref.uid) return [];
  // Without a kind, `dependsOn` and `patchesFrom` mean another of the holder's own.
  const implied = /^configMap(Key)?Ref$/.test(field)
    ? 'ConfigMap'
    : /Refs?$/.test(field)
      ? undefined
      : holder.kind;
  const resolved = digString(parent, field.replace(/Ref$/, ''));
  return [
    {
      name,
      source: 'reference',
      via,
      choose: chooseReferent(holder, field, { kind: implied, ...ref }, resolved),
    },
  ];
}

function* mentionsIn(holder: Manifest, parent: JsonObject, path: string): Generator<Mention> {
  for (const [field, value] of Object.entries(parent)) {
    if (UNREAD.test(field) || BACK_REFERENCE.test(field)) continue;
    const via = `${path}.${field}`;
    for (const item of Array.isArray(value) ? value : [value]) {
      if (isRecord(item)) {
        yield* REFERENCE.test(field)
          ? mentionOfRef(holder, parent, field, item, via)
          : mentionsIn(holder, item, via);
      } else if (typeof item === 'string') {
        const kind = BINDINGS.get(field);
        if (kind) {
          const choose = chooseReferent(holder, field, { kind }, undefined);
          yield { name: NAME.object(item), source: 'binding', via, choose };
        }
        yield field === 'secretName'
          ? mentionOfSecret(holder.metadata.namespace, item, via)
          : {
              name: NAME.externalId(item),
              source: 'external-id',
              via,
              choose: chooseByExternalId(field, item),
            };
      }
    }
  }
}

/** The one mention of a container that the object itself is not in. */
export const CONNECTION_SECRET_NAMESPACE = 'spec.writeConnectionSecretToRef.namespace';

function containersOf(object: Manifest): Mention[] {
  const local = object.metadata.namespace;
  const written = connectionSecretOf(object)?.namespace;
  const remote =
    digString(object, 'spec', 'forProvider', 'manifest', 'metadata', 'namespace') ??
    digString(object, 'spec', 'forProvider', 'namespace');
  const names = {
    kind: NAME.kind(groupKindOf(object)),
    'metadata.namespace': local && NAME.namespace(local),
    [CONNECTION_SECRET_NAMESPACE]: written && NAME.namespace(written),
    'its namespace in spec.forProvider': remote && NAME.remoteNamespace(object, remote),
  };
  return Object.entries(names).flatMap(([via, name]) => (name ? [{ name, source: 'container', via }] : []));
}

export const mentionsOf = perObject((object: Manifest): Mention[] => {
  // A composite's spec is only input: what it composed tells the truth. The others declare their edges.
  const isOpaque = isComposite(object) || isClaim(object) || isUsage(object) || isGuard(object);
  const spec = !isOpaque && isRecord(object.spec) ? object.spec : {};
  return [...containersOf(object), ...mentionsIn(object, spec, 'spec')];
});
