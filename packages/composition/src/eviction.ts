import { LABEL, labelOf, type Manifest } from '@leafward/model';
import type { Rendered } from './observed.ts';

/**
 * Whether the object is in a namespace that is being deleted, where the "owned" hold keeps it from the controller. If
 * the tree's own claim or root lives there too, its delete will come, and its finalizers have their say first.
 */
export function isEvicted(
  { root, terminatingNamespaces }: Pick<Rendered, 'root' | 'terminatingNamespaces'>,
  { metadata: { namespace = '' } }: Manifest,
): boolean {
  const home =
    root.metadata.namespace ??
    (labelOf(root, LABEL.released) ? undefined : labelOf(root, LABEL.claimNamespace));
  return terminatingNamespaces.has(namespace) && namespace !== home;
}
