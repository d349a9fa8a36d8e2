import type { Client } from '@leafward/core';
import {
  ANNOTATION,
  applyMergePatch,
  digRecord,
  filterEntries,
  isDeleting,
  type JsonObject,
  type KubeObject,
  LABEL,
  type Manifest,
  machineryOf,
  sameJson,
  sha256,
  withoutHolds,
} from '@leafward/model';
import { anyObject, defineKind, stringMap, typeRef } from '@leafward/model/api';
import * as z from 'zod';
import { type External, external, readableExternalOf } from './external.ts';

const outcome = z.enum(['Archived', 'Retained', 'Released']);
export type TombstoneOutcome = z.output<typeof outcome>;

const resource = typeRef.extend({
  name: z.string(),
  namespace: z.string().optional(),
  labels: stringMap.optional(),
  annotations: stringMap.optional(),
  spec: anyObject,
});

export const TOMBSTONE = defineKind({
  group: 'leafward.dev',
  version: 'v1alpha1',
  kind: 'Tombstone',
  plural: 'tombstones',
  scope: 'Cluster',
  categories: ['leafward'],
  columns: [
    { name: 'KIND', type: 'string', jsonPath: '.spec.resource.kind' },
    { name: 'RESOURCE', type: 'string', jsonPath: '.spec.resource.name' },
    { name: 'OUTCOME', type: 'string', jsonPath: '.spec.outcome' },
    { name: 'EXTERNAL-NAME', type: 'string', jsonPath: '.spec.external.name' },
    { name: 'OWNER', type: 'string', jsonPath: '.spec.external.owner' },
  ],
  schema: z
    .object({
      spec: z.object({
        outcome,
        external: external.optional(),
        resource,
        owners: z
          .array(resource.extend({ uid: z.string() }))
          .optional()
          .describe('The composites that were deleted with it, nearest first.'),
      }),
    })
    .describe(
      'What was left of a deleted object, for `leafward restore`. Deleting it changes nothing in the service.',
    ),
});

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const OWNER_LABELS: readonly string[] = [LABEL.claimName, LABEL.claimNamespace, LABEL.composite];

/** Derived from the UID, so that a retry finds what the first try wrote. */
export function tombstoneNameOf({ kind, metadata }: KubeObject): string {
  const stem = `${kind.toLowerCase()}-${metadata.name}`.slice(0, 240).replace(/[.-]+$/, '');
  return `${stem}-${sha256(metadata.uid).slice(0, 8)}`;
}

/** A spec only refers to Secrets, and the status is left out, so no secret value gets in. */
const recordOf = ({ apiVersion, kind, metadata, spec }: Manifest) => ({
  apiVersion,
  kind,
  name: metadata.name,
  namespace: metadata.namespace,
  // The controllers put back the holds that still have a reason.
  labels: withoutHolds(metadata.labels, 'labels'),
  annotations: filterEntries(
    withoutHolds(metadata.annotations, 'annotations'),
    (key) => key !== LAST_APPLIED,
  ),
  spec: spec ?? {},
});

export function withInventory<Composite extends Manifest>(
  composite: Composite,
  resourceRefs: readonly JsonObject[],
): Composite {
  const isLegacy = machineryOf(composite) === digRecord(composite, 'spec');
  return applyMergePatch(composite, { spec: isLegacy ? { resourceRefs } : { crossplane: { resourceRefs } } });
}

/** Each Tombstone of a tree repeats this, so it has none of what grows with the tree or repeats the spec. */
function ownerRecordOf(owner: KubeObject) {
  const slim = applyMergePatch(withInventory(owner, []), {
    metadata: { annotations: { [ANNOTATION.rendered]: null, [ANNOTATION.withheld]: null } },
  });
  return { ...recordOf(slim), uid: owner.metadata.uid };
}

export type Remains = Readonly<{
  outcome: TombstoneOutcome;
  thing?: External;
  /** The composites above the object, nearest first, up to one that has a claim or no owner. */
  owners?: readonly KubeObject[];
}>;

function tombstoneOf(object: KubeObject, { outcome, thing, owners = [] }: Remains): Manifest {
  const top = owners.at(-1);
  return {
    apiVersion: TOMBSTONE.apiVersion,
    kind: TOMBSTONE.kind,
    metadata: {
      name: tombstoneNameOf(object),
      labels: filterEntries(object.metadata.labels, (key) => OWNER_LABELS.includes(key)),
    },
    spec: {
      outcome,
      external: thing ?? readableExternalOf(object),
      resource: recordOf(object),
      // What was pruned from a living tree does not come back with it.
      owners: top && isDeleting(top) ? owners.map(ownerRecordOf) : undefined,
    },
  };
}

/** Writes the object's Tombstone, unless `live`, the one that is there, already says the same. */
export async function writeTombstone(
  client: Client,
  object: KubeObject,
  remains: Remains,
  live: KubeObject | undefined,
): Promise<KubeObject> {
  const wanted = tombstoneOf(object, remains);
  if (!live) return client.create(wanted);
  if (sameJson(live.spec, wanted.spec)) return live;
  return client.jsonPatch(live, [{ op: 'replace', path: '/spec', value: wanted.spec }]);
}
