import type { HoldOptions } from '@leafward/hold-controller';
import { isProtectedByDefault, managedKinds } from '@leafward/managed';
import type { Settings } from './settings.ts';

/** What the holds need to know of Leafward's own managed resources, which the unsharded process runs. */
export function managedHolds({ shard, protect }: Settings): HoldOptions['managed'] {
  if (shard !== undefined) return undefined;
  return {
    kinds: managedKinds,
    isProtectedByDefault: (object) => isProtectedByDefault(object, protect),
  };
}
