import { ApiError, isStale, type Runtime } from '@leafward/core';
import type { Composed } from '@leafward/functions';
import {
  COMPOSED_MANAGER,
  groupKindOf,
  isDeleting,
  type KubeObject,
  type Manifest,
  messageOf,
  SECRET,
  sameKind,
  sha256,
} from '@leafward/model';
import pMap from 'p-map';
import { REQUESTS_PER_COMPOSITE } from './children.ts';
import type { Target } from './targets.ts';
import { writable } from './writable.ts';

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

export type Written = Readonly<{ target: Target; live: KubeObject | undefined; fault?: string }>;

/** Writes what differs. A write that lost a race is thrown once all the others have had their turn. */
export async function writeTargets(
  { client, writer }: Runtime,
  composite: KubeObject,
  targets: readonly Target[],
  write: Composed['write'],
): Promise<Written[]> {
  const manager = composedManager(composite);
  let stale: unknown;
  async function writeOne(target: Target): Promise<Written> {
    const { live, cache, obstacle } = target;
    if (!cache) return { target, live, fault: obstacle };
    try {
      const manifest = writable(target.manifest, (await client.discovery.resolve(target.manifest)).hasStatus);
      if (!live) cache.expect(manifest.metadata.name, manifest.metadata.namespace);
      // An edit may be what lets a deleting resource go, but it can take no new finalizer.
      const finalizers = manifest.metadata.finalizers?.filter(
        (it) => !live || !isDeleting(live) || live.metadata.finalizers?.includes(it),
      );
      const wanted = { ...manifest, metadata: { ...manifest.metadata, finalizers } };
      return {
        target,
        live: await (write === 'apply' ? writer.apply(wanted, manager, live) : writer.merge(wanted, live)),
      };
    } catch (error) {
      if (isStale(error)) stale = error;
      return { target, live, fault: describeRefusal(error, target.manifest) };
    }
  }
  const written = await pMap(targets, writeOne, { concurrency: REQUESTS_PER_COMPOSITE });
  if (stale) throw stale;
  return written;
}
