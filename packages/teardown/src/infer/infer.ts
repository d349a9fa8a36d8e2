import { keyOf, type Manifest } from '@leafward/core/objects';
import { indexBy } from '../collections.ts';
import type { Edge } from '../order/edge.ts';
import { mentionsOf } from './mentions.ts';
import { namesOf } from './names.ts';

/** What live objects show of their dependence on each other. One edge a pair, from its surest mention. */
export function inferEdges(objects: readonly Manifest[]): Edge[] {
  const answering = indexBy(objects, namesOf);
  return objects.flatMap((object) => {
    const edges = new Map<Manifest, Edge>();
    for (const { name, source, via, choose } of mentionsOf(object)) {
      const candidates = answering.get(name);
      if (!candidates) continue;
      for (const target of choose?.(candidates) ?? candidates) {
        const known = edges.get(target);
        if (target === object || (known && known.source !== 'external-id')) continue;
        edges.set(target, { from: keyOf(object), to: keyOf(target), source, via });
      }
    }
    return [...edges.values()];
  });
}
