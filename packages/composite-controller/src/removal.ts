import { USAGE_KINDS } from '@leafward/core/api';
import { groupKindOf, type Wait } from '@leafward/core/objects';
import { childrenOf } from './children.ts';
import type { Context } from './context.ts';
import { type Removal, removeChildren } from './teardown/remove.ts';

/** One wave of a teardown or a prune. */
export async function removeWave({ runtime, lookup, usages }: Context, removal: Removal): Promise<Wait[]> {
  if (removal.doomed.length === 0) return [];
  for (const kind of USAGE_KINDS) lookup.note(groupKindOf(kind));
  return removeChildren(
    {
      runtime,
      usages: () => usages.flatMap((cache) => cache.list()),
      childrenOf: (object) => childrenOf(lookup, object),
    },
    removal,
  );
}

/** A refusal or a fault ends with no event to say so, and is therefore tried again. */
export const needsRetry = ({ reason, resource }: Wait): boolean =>
  (reason === 'Refused' || reason === 'Error') && !resource?.includes('/');
