import type { Client } from '@leafward/core';
import { onLive } from '@leafward/core';
import type { Cluster } from '@leafward/inspect/resolve';
import {
  ANNOTATION,
  claimOnlyFieldsOf,
  claimRefOf,
  compositeRefOf,
  describe,
  digRecord,
  filterEntries,
  isDeleting,
  isProtectionFromClaim,
  type KubeObject,
  LABEL,
  type Labels,
  type Manifest,
  NAMESPACE,
  type ObjectRef,
  refKey,
  refOf,
  sameKind,
  UserError,
} from '@leafward/model';
import { type Definition, definitionOf, TWIN_XRD, XRD } from '@leafward/model/api';

const COMPOSITE_ONLY = ['claimRef', 'resourceRefs', 'environmentConfigRefs', 'writeConnectionSecretToRef'];
const TREE_LABELS: readonly string[] = [LABEL.composite, LABEL.claimName, LABEL.claimNamespace];

export async function definitionFor({ client, catalog }: Cluster, ref: ObjectRef) {
  const served = [XRD, TWIN_XRD].filter((kind) => catalog.find(kind));
  const xrds = (await Promise.all(served.map((kind) => client.list(kind)))).flatMap(({ objects }) => objects);
  return xrds
    .map(definitionOf)
    .find(({ claim, composite }) => sameKind(composite, ref) || (claim && sameKind(claim, ref)));
}

/** The composite that a deleted claim left behind. */
export async function compositeLeftBy(client: Client, definition: Definition | undefined, claim: ObjectRef) {
  if (!definition || sameKind(definition.composite, claim)) return undefined;
  const { objects } = await client.list(definition.composite, {
    labelSelector: `${LABEL.claimNamespace}=${claim.namespace}`,
  });
  const left = objects.filter((composite) => {
    const ref = claimRefOf(composite);
    return ref && refKey(ref) === refKey(claim);
  });
  if (left.length <= 1) return left[0];
  throw new UserError(`that claim left several composites; name one of: ${left.map(describe).join(', ')}`);
}

export async function assertOpenNamespace(client: Client, name: string | undefined): Promise<void> {
  const namespace = name === undefined ? undefined : await client.get({ ...NAMESPACE, name });
  if (name === undefined || (namespace && !isDeleting(namespace))) return;
  throw new UserError(
    `namespace ${name} ${namespace ? 'is being deleted' : 'does not exist'}, so nothing can be restored in it`,
  );
}

const authored = (entries: Labels | undefined) =>
  filterEntries(entries, (key) => !key.startsWith('leafward.dev/') && !TREE_LABELS.includes(key));

function claimFrom(composite: KubeObject, { apiVersion, kind, name, namespace }: ObjectRef): Manifest {
  const { labels, annotations } = composite.metadata;
  const protection = filterEntries(
    annotations,
    (key) => key === ANNOTATION.protected && isProtectionFromClaim(composite),
  );
  const spec = filterEntries(digRecord(composite, 'spec'), (field) => !COMPOSITE_ONLY.includes(field));
  return {
    apiVersion,
    kind,
    metadata: {
      name,
      namespace,
      labels: authored(labels),
      annotations: { ...authored(annotations), ...protection },
    },
    spec: { ...spec, ...claimOnlyFieldsOf(composite), resourceRef: refOf(composite) },
  };
}

/** Binds a composite that has no claim to this one, which is made from the composite unless it exists. */
export async function reclaim(client: Client, composite: KubeObject, claimRef: ObjectRef): Promise<void> {
  const claim = await client.get(claimRef);
  if (claim && (isDeleting(claim) || compositeRefOf(claim)?.name !== composite.metadata.name)) {
    throw new UserError(
      `${describe(claim)} exists and has another composite; choose a free name with --claim`,
    );
  }
  // This stops the clock. A composite without a binding accepts whichever claim it names.
  const offered = await onLive(client, composite, async (live) => {
    const annotations = {
      [ANNOTATION.binding]: null,
      [ANNOTATION.deleteAfter]: null,
      [ANNOTATION.gracePending]: null,
    };
    return isDeleting(live)
      ? undefined
      : client.mergePatch(live, { metadata: { annotations }, spec: { claimRef } });
  });
  if (!offered)
    throw new UserError(`the teardown of ${describe(composite)} began meanwhile; run restore again`);
  if (!claim) await client.create(claimFrom(offered, claimRef));
}
