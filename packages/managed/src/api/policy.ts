import { dig, digString, isPaused, type Manifest } from '@leafward/model';
import type { ManagedKind } from '../provider.ts';
import type { Action, DeletionPolicy } from './schema.ts';

export type ProtectMode = 'none' | 'destructive' | 'all';

function actionsOf(object: Manifest): readonly unknown[] {
  const actions = dig(object, 'spec', 'managementPolicies');
  return Array.isArray(actions) ? actions : ['*'];
}

export const allows = (object: Manifest, action: Action): boolean =>
  actionsOf(object).some((allowed) => allowed === '*' || allowed === action);

export const isSuspended = (object: Manifest): boolean => isPaused(object) || actionsOf(object).length === 0;

/** What deleting the object does to the external thing. */
export function effectivePolicy(kind: ManagedKind, object: Manifest): DeletionPolicy {
  const policy = digString(object, 'spec', 'deletionPolicy') ?? 'Archive';
  if (!allows(object, 'Delete')) return 'Retain';
  if (policy === 'Delete') return policy;
  return policy === 'Archive' && kind.operations.archive ? policy : 'Retain';
}

export const protectsByDefault = (kind: ManagedKind, object: Manifest, mode: ProtectMode): boolean =>
  mode === 'all' || (mode === 'destructive' && effectivePolicy(kind, object) === 'Delete');

export const configNameOf = (object: Manifest): string =>
  digString(object, 'spec', 'providerConfigRef', 'name') ?? 'default';
