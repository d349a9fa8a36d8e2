import {
  CONNECTION_SECRETS,
  pausedReport,
  priorityOf,
  type Runtime,
  reportFailure,
  type ServedApi,
  type ServedApis,
  type Turn,
  type Watches,
  writeReport,
} from '@leafward/core';
import {
  ANNOTATION,
  controllerOf,
  FINALIZER,
  groupKindOf,
  hasFinalizer,
  isDeleting,
  isPaused,
  type KubeObject,
  keyOf,
  NAMESPACE,
  parseKey,
  refKey,
  SECRET,
} from '@leafward/model';
import { CLAIM_ANCHOR } from '@leafward/model/api';
import { byAnchoredClaim } from './anchor.ts';
import { byClaimKey } from './binding.ts';
import type { Context } from './context.ts';
import { deleteClaim, unblockCollector } from './delete-claim.ts';
import { hasUnrecordedForeground } from './delete-policy.ts';
import { tendLeftovers } from './release.ts';
import { syncClaim } from './sync-claim.ts';

async function reconcileClaim(context: Context, observed: KubeObject): Promise<void> {
  const { runtime, turn } = context;
  if (isDeleting(observed) && !hasFinalizer(observed, FINALIZER.claim))
    return unblockCollector(context, observed);
  const claim =
    isDeleting(observed) &&
    hasUnrecordedForeground(observed, context.seenForeground.has(observed.metadata.uid))
      ? await runtime.client.mergePatch(observed, {
          metadata: { annotations: { [ANNOTATION.foreground]: 'true' } },
        })
      : observed;
  if (isPaused(claim)) return writeReport(runtime, turn, claim, pausedReport(claim));
  if (isDeleting(claim)) {
    const report = await deleteClaim(context, claim);
    return report && writeReport(runtime, turn, claim, report);
  }
  const synced = await syncClaim(context, claim);
  await writeReport(runtime, turn, synced.claim, synced.report);
  if (synced.error) throw synced.error;
}

/** Binds the claims of every served API to their composites, and deletes the two together. */
export async function startClaimController(runtime: Runtime, apis: ServedApis): Promise<void> {
  const shared = runtime.watches();
  const [anchors, secrets, namespaces] = await Promise.all([
    shared.synced(CLAIM_ANCHOR),
    shared.synced(SECRET, CONNECTION_SECRETS),
    shared.synced(NAMESPACE),
  ]);
  const seenForeground = new Set<string>();
  const watchesByApi = new WeakMap<ServedApi, Watches>();

  async function reconcile(key: string, turn: Turn): Promise<void> {
    const { groupKind, namespace, name } = parseKey(key);
    const api = apis.find(groupKind);
    const watches = api && watchesByApi.get(api);
    if (!api?.definition.claim || !watches || groupKindOf(api.definition.claim) !== groupKind) return;
    const kind = api.definition.claim;
    const [claims, composites] = await turn.releaseWorkerWhile(
      Promise.all([watches.synced(kind), watches.synced(api.definition.composite)]),
    );
    const context: Context = {
      runtime,
      turn,
      definition: api.definition,
      claims,
      composites,
      anchors,
      secrets,
      namespaces,
      seenForeground,
    };
    const claim = claims.get(name, namespace);
    try {
      if (claim) await reconcileClaim(context, claim);
    } catch (error) {
      const reason = claim && isDeleting(claim) ? 'DeleteCompositeResource' : 'BindCompositeResource';
      const latest = claims.get(name, namespace);
      await reportFailure(
        runtime,
        turn,
        latest?.metadata.uid === claim?.metadata.uid ? latest : undefined,
        reason,
        error,
      );
      throw error;
    } finally {
      await tendLeftovers(context, { ...kind, namespace, name });
    }
  }

  const queue = runtime.controller('claim', { reconcile });
  anchors.changes$.subscribe(({ object, initial }) => {
    if (!initial) for (const key of byAnchoredClaim(object)) queue.add(key);
  });
  secrets.changes$.subscribe(({ object: secret, initial }) => {
    const owner = initial ? undefined : controllerOf(secret);
    const api = owner && apis.find(groupKindOf(owner));
    const composites = api && watchesByApi.get(api)?.cache(api.definition.composite);
    if (!owner || !composites?.isSynced) return;
    const composite = owner.kind === api?.definition.composite.kind ? composites.get(owner.name) : undefined;
    const keys = composite
      ? byClaimKey(composite)
      : [refKey({ ...owner, namespace: secret.metadata.namespace })];
    for (const key of keys) queue.add(key);
  });

  apis.started$.subscribe((api) => {
    const { claim: kind, composite: compositeKind } = api.definition;
    if (!kind) return;
    const watches = api.watches();
    watchesByApi.set(api, watches);
    const claims = watches.cache(kind);
    claims.changes$.subscribe((change) => {
      const { object, deleted } = change;
      if (deleted) seenForeground.delete(object.metadata.uid);
      else if (isDeleting(object) && hasFinalizer(object, FINALIZER.foreground))
        seenForeground.add(object.metadata.uid);
      queue.add(keyOf(object), priorityOf(change));
    });
    watches.cache(compositeKind).changes$.subscribe(({ object, previous, initial }) => {
      const keys = [...byClaimKey(object), ...(previous ? byClaimKey(previous) : [])];
      for (const key of keys) queue.add(key, initial ? 'background' : 'urgent');
    });
    // An anchor can outlast both its claim and its composite.
    for (const key of anchors.list().flatMap(byAnchoredClaim)) {
      if (parseKey(key).groupKind === groupKindOf(kind)) queue.add(key, 'background');
    }
    api.edited$.subscribe(() => {
      if (claims.isSynced) for (const claim of claims.list()) queue.add(keyOf(claim), 'background');
    });
  });
}
