import * as z from 'zod';
import { defineKind } from './custom-kind.ts';
import { typeRef } from './fields.ts';

export const CLAIM_ANCHOR = defineKind({
  group: 'leafward.dev',
  version: 'v1alpha1',
  kind: 'ClaimAnchor',
  plural: 'claimanchors',
  scope: 'Namespaced',
  columns: [
    { name: 'KIND', type: 'string', jsonPath: '.spec.claim.kind' },
    { name: 'CLAIM', type: 'string', jsonPath: '.spec.claim.name' },
  ],
  schema: z
    .object({ spec: z.object({ claim: typeRef.extend({ name: z.string(), uid: z.string() }) }) })
    .describe(
      'Stands for a composite in the namespace of its claim, so that the garbage collector keeps a foreground delete of the claim open. Leafward makes and removes it.',
    ),
});
