import * as z from 'zod';
import { defineKind } from './custom-kind.ts';

// Leafward has no package manager. It reads these to learn which function a name means, and where it runs.
const common = {
  group: 'pkg.crossplane.io',
  version: 'v1',
  scope: 'Cluster',
  categories: ['crossplane', 'pkg'],
} as const;

const functionSchema = z.object({
  spec: z.looseObject({ package: z.string() }).optional(),
  status: z.looseObject({}).optional(),
});

export const FUNCTION = defineKind({
  ...common,
  otherVersions: { v1beta1: functionSchema },
  kind: 'Function',
  plural: 'functions',
  columns: [{ name: 'PACKAGE', type: 'string', jsonPath: '.spec.package' }],
  schema: functionSchema,
});

export const FUNCTION_REVISION = defineKind({
  ...common,
  kind: 'FunctionRevision',
  plural: 'functionrevisions',
  columns: [{ name: 'ENDPOINT', type: 'string', jsonPath: '.status.endpoint' }],
  schema: z.object({
    spec: z.looseObject({ desiredState: z.string() }).optional(),
    status: z.looseObject({ endpoint: z.string().optional() }).optional(),
  }),
});
