import type { Client } from '@leafward/core';
import {
  filterEntries,
  type KubeObject,
  LABEL,
  type Manifest,
  sameJson,
  sha256,
  withoutHolds,
} from '@leafward/model';
import { anyObject, defineKind, stringMap, typeRef } from '@leafward/model/api';
import * as z from 'zod';
import { type External, external, readableExternalOf } from './external.ts';

const outcome = z.enum(['Archived', 'Retained', 'Released']);
export type TombstoneOutcome = z.output<typeof outcome>;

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
        resource: typeRef.extend({
          name: z.string(),
          namespace: z.string().optional(),
          labels: stringMap.optional(),
          annotations: stringMap.optional(),
          spec: anyObject,
        }),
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
function tombstoneOf(object: KubeObject, outcome: TombstoneOutcome, thing: External | undefined): Manifest {
  const { apiVersion, kind, metadata, spec } = object;
  return {
    apiVersion: TOMBSTONE.apiVersion,
    kind: TOMBSTONE.kind,
    metadata: {
      name: tombstoneNameOf(object),
      labels: filterEntries(metadata.labels, (key) => OWNER_LABELS.includes(key)),
    },
    spec: {
      outcome,
      external: thing,
      resource: {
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
      },
    },
  };
}

/** Writes the object's Tombstone, unless `live`, the one that is there, already says the same. */
export async function writeTombstone(
  client: Client,
  object: KubeObject,
  outcome: TombstoneOutcome,
  live: KubeObject | undefined,
  thing = readableExternalOf(object),
): Promise<KubeObject> {
  const wanted = tombstoneOf(object, outcome, thing);
  if (!live) return client.create(wanted);
  if (sameJson(live.spec, wanted.spec)) return live;
  return client.jsonPatch(live, [{ op: 'replace', path: '/spec', value: wanted.spec }]);
}
