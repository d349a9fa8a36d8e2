import type { HoldOptions } from '@leafward/hold-controller';
import { isProtectedByDefault, managedKinds, providerConfigKinds, usedBy } from '@leafward/managed';
import type { Settings } from './settings.ts';

/** What the holds need to know of Leafward's own managed resources, which the unsharded process runs. */
export function managedHolds({ shard, protect }: Settings): HoldOptions['managed'] {
  if (shard !== undefined) return undefined;
  return {
    kinds: managedKinds,
    configKinds: providerConfigKinds,
    uses: usedBy,
    isProtectedByDefault: (object) => isProtectedByDefault(object, protect),
  };
}
