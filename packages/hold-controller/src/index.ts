import { type CustomKind, DELETION_GUARD, HOLD_LEDGER, USAGE_KINDS } from '@leafward/model/api';

export * from './controller.ts';

/** Those in Crossplane's groups are installed only where Crossplane is not. */
export const kinds: readonly CustomKind[] = [DELETION_GUARD, HOLD_LEDGER, ...USAGE_KINDS];
