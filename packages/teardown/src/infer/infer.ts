import { keyOf, type Manifest, parseKey } from '@leafward/model';
import { indexBy } from '../collections.ts';
import type { Edge } from '../order/edge.ts';
import { mentionsOf } from './mentions.ts';
import { namesOf } from './names.ts';

/** One edge a pair, from its surest mention. */
function mentionedEdges(objects: readonly Manifest[]): Edge[] {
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

/** A role is of no use without its policies: EKS, for one, needs them to clean up after a cluster. */
function attachmentEdges(edges: readonly Edge[]): Edge[] {
  const isAttachment = ({ from }: Edge) => parseKey(from).groupKind.startsWith('RolePolicyAttachment.');
  const toRoles = edges.filter(({ to }) => parseKey(to).groupKind.startsWith('Role.'));
  const attachments = indexBy(toRoles.filter(isAttachment), ({ to }) => to);
  return toRoles
    .filter((use) => !isAttachment(use))
    .flatMap((use) =>
      (attachments.get(use.to) ?? []).map(({ from }): Edge => ({ ...use, to: from, source: 'attachment' })),
    );
}

/** What live objects show of their dependence on each other. */
export function inferEdges(objects: readonly Manifest[]): Edge[] {
  const edges = mentionedEdges(objects);
  return [...edges, ...attachmentEdges(edges)];
}
