import { ANNOTATION, type KubeObject } from '@leafward/model';
import type { Link } from '../order/edge.ts';
import type { Snapshot } from '../snapshot.ts';
import type { Remedy } from './finding.ts';
import { deleteFirst, dropAnnotation } from './remedies.ts';

export const dropUsagesOf = (snapshot: Snapshot, key: string): Remedy[] =>
  snapshot.usagesOf(key).map((usage) => deleteFirst(usage, 'break the cycle'));

/** Takes away whatever declared the link. */
export function breakLink(snapshot: Snapshot, owner: KubeObject, { edge }: Link): Remedy[] {
  const dependent = snapshot.at(edge.from);
  if (edge.source === 'sequence') return [dropAnnotation(owner, ANNOTATION.order)];
  if (edge.source === 'depends-on' && dependent) return [dropAnnotation(dependent, ANNOTATION.dependsOn)];
  return dropUsagesOf(snapshot, edge.to);
}
