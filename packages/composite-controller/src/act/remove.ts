import { removeInOrder } from '@leafward/core';
import { isDeleting, type KubeObject, parseKey, readTree, type Wait } from '@leafward/model';
import type { Link } from '@leafward/teardown';
import type { Context } from '../context.ts';
import { readerOf, surroundingsOf, usageIndexOf } from './dependents.ts';
import type { Recorder } from './record.ts';

export type Removal = Readonly<{
  owner: KubeObject;
  /** All live, controlled children. */
  children: readonly KubeObject[];
  /** Those of them that must go. */
  doomed: readonly KubeObject[];
  foreground: boolean;
  record: Recorder;
}>;

const describeLink = ({ edge: { from, to, via } }: Link) =>
  `${parseKey(from).name} on ${parseKey(to).name} (${via})`;

/** One wave of a teardown or a prune. It removes what may go now, and says why each of the others is still there. */
export async function removeWave(context: Context, removal: Removal): Promise<Wait[]> {
  const { owner, doomed, foreground } = removal;
  if (doomed.length === 0) return [];
  const { client, events } = context.runtime;
  const read = readerOf(context);
  const children = await Promise.all(removal.children.map((child) => readTree(child, read, [owner])));
  const { waits, dropped } = await removeInOrder(
    client,
    {
      owner,
      ownerStays: !isDeleting(owner),
      children,
      doomed: new Set(doomed.map(({ metadata }) => metadata.uid)),
      // Looking at the whole tree means being woken by all of it, which is needless once every delete is sent.
      surroundings: doomed.every(isDeleting) ? undefined : await surroundingsOf(context, owner, children),
      usagesOf: usageIndexOf(context),
      foreground,
    },
    removal.record,
  );
  if (dropped.length > 0) {
    const links = dropped.map(describeLink).sort().join(', ');
    const message = `These inferred dependencies lie on a cycle, and are ignored: ${links}`;
    events.record(owner, 'Warning', 'InferredOrderDropped', message);
  }
  return waits;
}
