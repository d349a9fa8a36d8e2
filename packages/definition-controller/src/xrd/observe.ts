import {
  type Cache,
  labelled,
  managersOf,
  type Runtime,
  type ServedApis,
  type Watches,
} from '@leafward/core';
import { COMPANION_LABEL, companionRefsOf, companionsOf } from '@leafward/definition';
import {
  CRD,
  FINALIZER,
  groupKindOf,
  hasFinalizer,
  isDeleting,
  type Kind,
  type KubeObject,
  keyOf,
  parseKey,
  refKey,
} from '@leafward/model';
import { crdNamesOf, type Definition, definitionOf } from '@leafward/model/api';
import { type Instances, isOwnCrd, mayTerminate, type Observed } from './decide.ts';
import { hasUnwantedMetadata } from './stale-metadata.ts';

export const COMPANIONS = labelled(COMPANION_LABEL);

export type Sources = Readonly<{
  runtime: Runtime;
  apis: ServedApis;
  watches: Watches;
  /** One cache for each kind of XRD that is served. */
  xrds: readonly Cache[];
  /** Only the CRDs that Leafward has generated or adopted. */
  crds: Cache;
}>;

export function cachedXrd({ apis, watches }: Sources, key: string): KubeObject | undefined {
  const { groupKind, name } = parseKey(key);
  const kind = apis.serving.xrdKinds.find((candidate) => groupKindOf(candidate) === groupKind);
  const xrd = kind && watches.cache(kind).get(name);
  return xrd && apis.isInShard(xrd) ? xrd : undefined;
}

const present = async <T>(lookups: readonly (T | undefined | Promise<T | undefined>)[]): Promise<T[]> =>
  (await Promise.all(lookups)).filter((found) => found !== undefined);

/** A companion that has lost its label is not in the cache, and could never be created again. */
function findCompanions({ runtime, watches }: Sources, definition: Definition): Promise<KubeObject[]> {
  const { xrd } = definition;
  const expected = hasFinalizer(xrd, FINALIZER.defined) ? companionsOf(definition).map(keyOf) : [];
  return present(
    companionRefsOf(definition).map(
      (ref) =>
        watches.cache(ref, COMPANIONS).get(ref.name) ??
        (expected.includes(refKey(ref)) ? runtime.client.get(ref) : undefined),
    ),
  );
}

async function countInstances(
  { runtime, apis }: Sources,
  { xrd, composite, claim }: Definition,
): Promise<Instances> {
  const kinds = [claim, composite].flatMap((kind) => kind ?? []);
  const watches = apis.ofXrd(xrd)?.watches();
  const countCached = async (kind: Kind) => ({ kind, count: (await watches?.synced(kind))?.size ?? 0 });
  const counts = await Promise.allSettled(kinds.map(countCached));
  watches?.close();
  const cached = counts.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  if (cached.some(({ count }) => count > 0)) return cached;
  // Deleting a CRD wipes its objects, so an empty cache is not proof enough.
  const countLive = async (kind: Kind) => {
    runtime.client.discovery.forget(kind);
    const served = await runtime.client.discovery.resolveAnyVersion(kind);
    return { kind, count: served ? (await runtime.client.list(served)).objects.length : 0 };
  };
  return Promise.all(kinds.map(countLive));
}

export async function observe(sources: Sources, key: string): Promise<Observed | undefined> {
  const { client } = sources.runtime;
  const xrd = cachedXrd(sources, key);
  if (!xrd) return undefined;
  const definition = definitionOf(xrd);
  const crds = await present(
    crdNamesOf(definition.spec).map((name) => sources.crds.get(name) ?? client.get({ ...CRD, name })),
  );
  const edited = isDeleting(xrd) ? [] : crds.filter((crd) => hasUnwantedMetadata(crd, definition));
  const managers = edited.map(async (crd) => [crd.metadata.name, await managersOf(client, crd)] as const);
  return {
    definition,
    crds,
    crdManagers: new Map(await Promise.all(managers)),
    companions: await findCompanions(sources, definition),
    instances:
      mayTerminate(xrd) && crds.some((crd) => isOwnCrd(crd, xrd))
        ? await countInstances(sources, definition)
        : [],
    hasNamesake: sources.xrds.some(
      (cache) => (cache.get(xrd.metadata.name) ?? xrd).metadata.uid !== xrd.metadata.uid,
    ),
  };
}
