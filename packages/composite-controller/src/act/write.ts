import { type ComposePlan, composedManager, type Write } from '@leafward/composition';
import { describeRefusal, isStale } from '@leafward/core';
import pMap from 'p-map';
import { type Context, REQUESTS_PER_COMPOSITE } from '../context.ts';

/** Writes what differs. A write that lost a race is thrown once all the others have had their turn. */
export async function writeResources(
  { runtime: { writer }, lookup, attempt }: Context,
  { composite, writes, method }: Pick<ComposePlan, 'composite' | 'writes' | 'method'>,
  redact = (message: string) => message,
): Promise<Write[]> {
  const manager = composedManager(composite);
  let stale: unknown;
  async function writeOne(write: Write): Promise<Write> {
    const { manifest, live, obstacle } = write;
    if (obstacle) return { ...write, obstacle: redact(obstacle) };
    try {
      attempt.checkDeadline();
      if (!live)
        (await lookup.composedCacheOf(manifest)).expect(manifest.metadata.name, manifest.metadata.namespace);
      return {
        ...write,
        live: await (method === 'apply'
          ? writer.apply(manifest, manager, live)
          : writer.merge(manifest, live)),
      };
    } catch (error) {
      if (isStale(error)) stale = error;
      return { ...write, obstacle: redact(describeRefusal(error, manifest)) };
    }
  }
  const written = await pMap(writes, writeOne, { concurrency: REQUESTS_PER_COMPOSITE });
  if (stale) throw stale;
  return written;
}
