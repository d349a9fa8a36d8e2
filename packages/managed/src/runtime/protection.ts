import { ANNOTATION, isDefaultProtectionCleared, isProtected, type Manifest } from '@leafward/model';
import { type ProtectMode, protectsByDefault } from '../api/policy.ts';
import type { ManagedKind } from '../provider.ts';

export const UNPROTECT_HINT = `protected; set the annotation ${ANNOTATION.protected} to "false" to allow the delete`;

/** Default protection is worked out here too, since the delete may have come before the hold. */
export const isGuarded = (kind: ManagedKind, object: Manifest, mode: ProtectMode): boolean =>
  isProtected(object) || (!isDefaultProtectionCleared(object) && protectsByDefault(kind, object, mode));
