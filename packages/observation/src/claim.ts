import { anchorRefOf, byAnchoredClaim } from '@leafward/binding/anchor';
import { byClaimKey } from '@leafward/binding/binding';
import { compositeOf } from '@leafward/binding/delete';
import { decideOrphans } from '@leafward/binding/orphans';
import type { Observed } from '@leafward/binding/plan';
import { isReleased } from '@leafward/binding/release';
import { byLabel, type Cache, composedFilter, type Runtime, StaleError, type Turn } from '@leafward/core';
import {
  asClaim,
  asComposite,
  type Claim,
  FINALIZER,
  groupKindOf,
  hasFinalizer,
  isDeleting,
  type KubeObject,
  LABEL,
  NAMESPACE,
  type ObjectRef,
  refKey,
} from '@leafward/model';
import { type Definition, HOLD_LEDGER } from '@leafward/model/api';

import { type CatalogCaches, catalogOf } from './composite/catalog.ts';

export type Sources = CatalogCaches &
  Readonly<{
    runtime: Runtime;
    definition: Definition<KubeObject>;
    claims: Cache;
    composites: Cache;
    anchors: Cache;
    secrets: Cache;
    namespaces: Cache;
    /** The UIDs of claims on which the watch has shown the collector's foreground finalizer. */
    seenForeground: ReadonlySet<string>;
  }>;

const byCompositeName = byLabel(LABEL.composite);

/** Everything with a composite's label. Its inventory has gone with it, so the hold ledgers tell the kinds. */
async function resourcesLeftBy({ client, caches }: Runtime, compositeName: string): Promise<KubeObject[]> {
  const { objects: ledgers } = await client.list(HOLD_LEDGER);
  const entries = ledgers.flatMap((ledger) => HOLD_LEDGER.parse(ledger).spec.kinds);
  const kinds = new Map(entries.map((entry) => [groupKindOf(entry), entry])).values();
  const watches = caches.open();
  // Most of these kinds are other APIs', so one that cannot be listed must not stop this claim.
  const listed = await Promise.allSettled(
    [...kinds].map((kind) => watches.synced(kind, composedFilter(kind))),
  );
  const found = listed.flatMap((it) =>
    it.status === 'fulfilled' ? it.value.find(byCompositeName, compositeName) : [],
  );
  watches.close();
  return found;
}

/** Before a claim lets go, its composite's absence is confirmed, and before the composite is deleted, the anchor. */
async function confirmForDelete(sources: Sources, cached: Observed, claim: Claim): Promise<Observed> {
  const { runtime, definition, composites } = sources;
  const name = claim.spec?.resourceRef?.name;
  const isUnknown = name && !compositeOf(cached, claim) && !composites.sawDeleted(name);
  const found = isUnknown ? await runtime.client.get({ ...definition.composite, name }) : undefined;
  const observed = found ? { ...cached, naming: [asComposite(found)] } : cached;
  const composite = compositeOf(observed, claim);
  if (!composite) return cached;
  if (isDeleting(composite) || isReleased(composite)) return observed;
  // The anchor tells how the claim was deleted, and its cache may be behind the claim's.
  const anchor = await runtime.client.get(anchorRefOf(claim));
  const others = observed.anchors.filter(({ metadata }) => metadata.name !== claim.metadata.uid);
  return { ...observed, anchors: anchor ? [anchor, ...others] : others };
}

export function fromCaches(
  sources: Omit<Sources, 'runtime'>,
  ref: ObjectRef,
  claim: KubeObject | undefined,
): Observed {
  const { definition, composites, anchors, namespaces, secrets, seenForeground } = sources;
  // The claim's own is found by its name, in case someone has edited its spec.
  const own = claim && anchors.get(claim.metadata.uid, ref.namespace);
  return {
    definition,
    now: Date.now(),
    claim: claim && asClaim(claim),
    namespace: namespaces.get(ref.namespace ?? ''),
    naming: composites.find(byClaimKey, refKey(ref)).map(asComposite),
    anchors: [...new Set([...anchors.find(byAnchoredClaim, refKey(ref)), ...(own ? [own] : [])])],
    sawForeground: seenForeground.has(claim?.metadata.uid ?? ''),
    leftResources: [],
    compositeNamed: (name) => composites.get(name),
    catalog: catalogOf(sources),
    connectionSecretAt: ({ name, namespace }) => secrets.get(name, namespace),
  };
}

export async function observe(sources: Sources, ref: ObjectRef, turn: Turn): Promise<Observed> {
  const { runtime, claims } = sources;
  const cached = fromCaches(sources, ref, claims.get(ref.name, ref.namespace));
  // A cache never proves that a claim is gone.
  const hasOrphans = decideOrphans(cached).steps.length > 0;
  const observed = hasOrphans ? fromCaches(sources, ref, await runtime.client.get(ref)) : cached;
  const { claim, naming } = observed;
  if (!claim) return observed;
  if (isDeleting(claim))
    return hasFinalizer(claim, FINALIZER.claim) ? confirmForDelete(sources, observed, claim) : observed;
  // Namespaces come by another watch, which may be behind.
  const namespace =
    observed.namespace ?? (await runtime.client.get({ ...NAMESPACE, name: ref.namespace ?? '' }));
  if (!namespace) throw new StaleError('the namespace is gone');
  const lost = naming.length === 0 ? claim.spec?.resourceRef?.name : undefined;
  return lost
    ? { ...observed, namespace, leftResources: await turn.releaseWorkerWhile(resourcesLeftBy(runtime, lost)) }
    : { ...observed, namespace };
}
