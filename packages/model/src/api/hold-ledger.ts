import * as z from 'zod';
import { defineKind } from './custom-kind.ts';
import { typeRef } from './fields.ts';

const entry = typeRef.extend({ mark: z.enum(['owned', 'held']) });
export type LedgerEntry = Readonly<z.output<typeof entry>>;

export const HOLD_LEDGER = defineKind({
  group: 'leafward.dev',
  version: 'v1alpha1',
  kind: 'HoldLedger',
  plural: 'holdledgers',
  scope: 'Cluster',
  schema: z
    .object({ spec: z.object({ kinds: z.array(entry) }) })
    .describe(
      'The kinds on which Leafward has put holds, so that after a restart it finds those whose reason has vanished. Leafward keeps it.',
    ),
});
