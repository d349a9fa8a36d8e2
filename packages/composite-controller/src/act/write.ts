import type { ComposePlan, Write } from '@leafward/composition';
import { ApiError, isStale } from '@leafward/core';
import {
  COMPOSED_MANAGER,
  groupKindOf,
  type KubeObject,
  type Manifest,
  messageOf,
  SECRET,
  sameKind,
  sha256,
} from '@leafward/model';
import pMap from 'p-map';
import { type Context, REQUESTS_PER_COMPOSITE } from '../context.ts';

/** Crossplane's name for it. Under another, the fields that Crossplane applied would never be dropped. */
export const composedManager = (composite: KubeObject): string =>
  COMPOSED_MANAGER + sha256(composite.metadata.name + groupKindOf(composite));

/** The API server quotes the values that it refuses. */
function describeRefusal(error: unknown, manifest: Manifest): string {
  if (
    !(error instanceof ApiError && sameKind(manifest, SECRET)) ||
    error.code === 403 ||
    error.code === 404
  ) {
    return messageOf(error);
  }
  return `the API server refused it with code ${error.code}${error.fields.length > 0 ? `, for ${error.fields.join(', ')}` : ''}`;
}

/** Writes what differs. A write that lost a race is thrown once all the others have had their turn. */
export async function writeResources(
  { runtime: { writer }, lookup, attempt }: Context,
  { composite, writes, method }: ComposePlan,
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
