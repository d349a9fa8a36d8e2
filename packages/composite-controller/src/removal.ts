import type { Wait } from '@leafward/model';
import { byUsed } from '@leafward/teardown';
import { ancestorsOf } from './ancestry.ts';
import { childrenOf } from './children.ts';
import type { Context } from './context.ts';
import { type Removal, removeChildren } from './teardown/remove.ts';

/** One wave of a teardown or a prune. */
export async function removeWave(context: Context, removal: Removal): Promise<Wait[]> {
  const { runtime, lookup, usages } = context;
  if (removal.doomed.length === 0) return [];
  return removeChildren(
    {
      runtime,
      usagesOf(key) {
        lookup.note(key);
        return usages.flatMap((cache) => cache.find(byUsed, key));
      },
      childrenOf: (object) => childrenOf(lookup, object),
      ancestorsOf: (composite) => ancestorsOf(context, composite),
    },
    removal,
  );
}

/** A refusal or a fault ends with no event to say so, and is therefore tried again. */
export const needsRetry = ({ reason, resource }: Wait): boolean =>
  (reason === 'Refused' || reason === 'Error') && !resource?.includes('/');
