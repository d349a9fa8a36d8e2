import * as z from 'zod';
import { defineKind } from './custom-kind.ts';
import { dateTime, typeRef } from './fields.ts';

const objectRef = typeRef.extend({ name: z.string(), namespace: z.string().optional() });
const identifiedRef = objectRef.extend({ uid: z.string() });

const cause = z.object({
  reason: z.enum([
    'Deleted',
    'NamespaceDeleted',
    'Cascade',
    'GraceEnded',
    'OwnerGone',
    'Edited',
    'Approved',
    'Allowed',
    'Dropped',
    'Orphaned',
    'Released',
    'Retried',
  ]),
  message: z.string(),
  object: objectRef.optional().describe('What was deleted, edited or annotated.'),
  user: z.string().optional().describe('Who asked, where the API server said so.'),
  client: z.string().optional().describe('The field manager that asked, where the API server said so.'),
});

const resource = identifiedRef.extend({
  resource: z.string().optional().describe('Its name in the Composition.'),
  externalName: z.string().optional(),
  fate: z.enum(['destroyed', 'archived', 'retained', 'released', 'removed']),
  cause: cause.optional().describe("Set where it differs from the record's."),
});

const spec = z.object({
  time: dateTime.describe('When the first request was about to be sent.'),
  action: z.enum(['Teardown', 'Prune', 'Delete', 'Release']),
  subject: identifiedRef.describe('The composite that gave the resources up, or the one resource itself.'),
  claim: objectRef.optional(),
  cause,
  resources: z.array(resource),
});

export type RecordCause = z.output<typeof cause>;
export type RecordedResource = z.output<typeof resource>;
export type RecordSpec = z.output<typeof spec>;

const recordKind = (kind: string, scope: 'Namespaced' | 'Cluster', description: string) =>
  defineKind({
    group: 'leafward.dev',
    version: 'v1alpha1',
    kind,
    plural: `${kind.toLowerCase()}s`,
    scope,
    columns: [
      { name: 'ACTION', type: 'string', jsonPath: '.spec.action' },
      { name: 'KIND', type: 'string', jsonPath: '.spec.subject.kind' },
      { name: 'SUBJECT', type: 'string', jsonPath: '.spec.subject.name' },
      { name: 'CAUSE', type: 'string', jsonPath: '.spec.cause.message' },
    ],
    schema: z.object({ spec }).describe(description),
  });

export const DELETION_RECORD = recordKind(
  'DeletionRecord',
  'Namespaced',
  'What Leafward destroyed, archived or let go for this namespace, and why. `leafward history` reads it.',
);

export const CLUSTER_DELETION_RECORD = recordKind(
  'ClusterDeletionRecord',
  'Cluster',
  'A DeletionRecord that belongs to no namespace, or has outlived its own.',
);

export const RECORD_KINDS = [DELETION_RECORD, CLUSTER_DELETION_RECORD] as const;
