import { describe, isLeafwardKind, type KubeObject, keyOf, refKey, refOf } from '@leafward/model';
import { isProviderConfig, type Need } from '@leafward/teardown';
import type { Want } from '../marks/wants.ts';

/**
 * What Leafward's own managed resources need is refused to everyone. What another provider's need is refused only to
 * the collectors: people replace a Secret by deleting it, and a provider has a finalizer for its ProviderConfig.
 */
export const needWants = (resource: KubeObject, needs: readonly Need[]): Want[] =>
  needs.map(({ target, config }) => {
    const kinds = [resource, config ?? []].flat().map(refOf);
    if (isLeafwardKind(resource)) {
      const cause = `${describe(config ?? resource)} needs it, also for its own delete. Delete that first`;
      return { target, mark: 'inUse', kinds, cause };
    }
    const way = config ? `, by way of ${describe(config)}` : '';
    const cause = `${describe(resource)} cannot be deleted without it${way}. Delete that first`;
    const through = isProviderConfig(target) ? refKey(target) : config && keyOf(config);
    return { target, mark: 'needed', kinds, config: through, cause };
  });
