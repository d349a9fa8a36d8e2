import {
  digString,
  isDefaultProtectionCleared,
  isProtected,
  type ManagedFate,
  type Manifest,
  managedFateOf,
} from '@leafward/model';
import type { ManagedKind } from '../provider.ts';

export type ProtectMode = 'none' | 'destructive' | 'all';

export const fateOf = (kind: ManagedKind, object: Manifest): ManagedFate =>
  managedFateOf(object, kind.operations.archive !== undefined);

export const protectsByDefault = (kind: ManagedKind, object: Manifest, mode: ProtectMode): boolean =>
  mode === 'all' || (mode === 'destructive' && fateOf(kind, object) === 'destroyed');

/** Default protection is worked out here too, since the delete may have come before the hold. */
export const isGuarded = (kind: ManagedKind, object: Manifest, mode: ProtectMode): boolean =>
  isProtected(object) || (!isDefaultProtectionCleared(object) && protectsByDefault(kind, object, mode));

export const configNameOf = (object: Manifest): string =>
  digString(object, 'spec', 'providerConfigRef', 'name') ?? 'default';
