import { describe, isDeleting } from '@leafward/model';
import { resourceNameOf, World } from '../../rig/referee/world.ts';

/** The lab's Compositions allow only this resource to be pruned. */
export const PRUNABLE = 'cache';

/** P9: nothing that holds data is destroyed while its owner lives. */
export function dataLosses(history) {
  const world = new World();
  return history.flatMap((change) => {
    const { object, actor } = change;
    const isDestroyed = ['leafward', 'collector'].includes(actor) && world.dooms(change);
    const holdsData = /^(Thing|X\w+)$/.test(object.kind) && resourceNameOf(object) !== PRUNABLE;
    const owner = isDestroyed && holdsData && (world.parentOf(object) ?? world.partnerOf(object));
    world.advance(change);
    return owner && !isDeleting(owner)
      ? [{ promise: 'P9', message: `${actor} deleted ${describe(object)} while ${describe(owner)} lived` }]
      : [];
  });
}
