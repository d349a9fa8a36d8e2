import { byAnchoredClaim } from '@leafward/binding/anchor';
import { byClaimKey } from '@leafward/binding/binding';
import { decide } from '@leafward/binding/decide';
import type { Observed, Plan } from '@leafward/binding/plan';
import {
  type Change,
  CONNECTION_SECRETS,
  priorityOf,
  type Runtime,
  type ServedApi,
  type ServedApis,
  skipInitial,
  startController,
  triggerAll,
  triggerKeys,
  triggerRelated,
  triggerSelf,
  type Watches,
} from '@leafward/core';
import {
  controllerOf,
  FINALIZER,
  groupKindOf,
  hasFinalizer,
  isDeleting,
  type KubeObject,
  NAMESPACE,
  once,
  parseKey,
  refKey,
  SECRET,
} from '@leafward/model';
import { CLAIM_ANCHOR, COMPOSITION, COMPOSITION_REVISION, COMPOSITION_ROLLOUT } from '@leafward/model/api';
import { observe, type Sources } from '@leafward/observation/claim';
import { EMPTY, from, merge, mergeMap, tap } from 'rxjs';
import { act, type Result } from './act.ts';
import { failureStatus, status } from './status.ts';

/** Binds the claims of every served API to their composites, and deletes the two together. */
export async function startClaimController(runtime: Runtime, apis: ServedApis): Promise<void> {
  const shared = runtime.watches();
  const [anchors, secrets, namespaces, compositions, revisions, rollouts] = await Promise.all([
    shared.synced(CLAIM_ANCHOR),
    shared.synced(SECRET, CONNECTION_SECRETS),
    shared.synced(NAMESPACE),
    shared.synced(COMPOSITION),
    shared.synced(COMPOSITION_REVISION),
    shared.synced(COMPOSITION_ROLLOUT),
  ]);
  const seenForeground = new Set<string>();
  const watchesByApi = new WeakMap<ServedApi, Watches>();
  const watchesOf = (api: ServedApi) => once(watchesByApi, api, api.watches);

  function resolve(key: string) {
    const { groupKind, namespace, name } = parseKey(key);
    const api = apis.find(groupKind);
    const kind = api?.definition.claim;
    if (!api || !kind || groupKindOf(kind) !== groupKind) return undefined;
    const { definition } = api;
    const claims = watchesOf(api).cache(kind);
    const composites = watchesOf(api).cache(definition.composite);
    const caches = { claims, composites, anchors, secrets, namespaces, compositions, revisions, rollouts };
    const sources: Sources = { runtime, definition, seenForeground, ...caches };
    return { sources, ref: { ...kind, namespace, name } };
  }

  /** A connection Secret belongs to a claim, or to the composite of one. */
  function claimKeysOf(secret: KubeObject): string[] {
    const owner = controllerOf(secret);
    const api = owner && apis.find(groupKindOf(owner));
    if (!owner || !api?.definition.claim) return [];
    if (owner.kind === api.definition.claim.kind)
      return [refKey({ ...owner, namespace: secret.metadata.namespace })];
    const composites = watchesOf(api).cache(api.definition.composite);
    const composite = composites.isSynced ? composites.get(owner.name) : undefined;
    return composite ? byClaimKey(composite) : [];
  }

  function noteForeground({ object, deleted }: Change): void {
    if (deleted) seenForeground.delete(object.metadata.uid);
    else if (isDeleting(object) && hasFinalizer(object, FINALIZER.foreground))
      seenForeground.add(object.metadata.uid);
  }

  function triggersOf(api: ServedApi) {
    const { claim, composite } = api.definition;
    if (!claim) return EMPTY;
    const claims = watchesOf(api).cache(claim);
    // An anchor can outlast both its claim and its composite.
    const anchored = anchors.list().flatMap(byAnchoredClaim);
    return merge(
      claims.changes$.pipe(tap(noteForeground), triggerSelf(priorityOf)),
      watchesOf(api)
        .cache(composite)
        .changes$.pipe(triggerRelated(byClaimKey, ({ initial }) => (initial ? 'background' : 'urgent'))),
      from(anchored).pipe(
        triggerKeys((key) => (parseKey(key).groupKind === groupKindOf(claim) ? [key] : []), 'background'),
      ),
      api.edited$.pipe(triggerAll(claims)),
    );
  }

  startController<Observed & { sources: Sources }, Plan, Result>(runtime, {
    name: 'claim',
    triggers: [
      anchors.changes$.pipe(skipInitial(), triggerRelated(byAnchoredClaim)),
      secrets.changes$.pipe(skipInitial(), triggerRelated(claimKeysOf)),
      apis.started$.pipe(mergeMap(triggersOf)),
    ],
    async observe(key, attempt) {
      const found = resolve(key);
      if (!found) return undefined;
      const { sources, ref } = found;
      await attempt.releaseWorkerWhile(Promise.all([sources.claims.synced(), sources.composites.synced()]));
      return { ...(await observe(sources, ref, attempt)), sources };
    },
    decide,
    async act(plan, { sources, claim }, attempt) {
      if (plan.orphans.nextDeadlineInMs) attempt.requeueAfter(plan.orphans.nextDeadlineInMs);
      const result = await act(sources, plan);
      if (!claim && result.orphanFailure) throw result.orphanFailure;
      return result;
    },
    status: (result, { claim }, plan) => claim && status(claim, plan.claim.state, result),
    failureStatus(message, key, observed) {
      const found = resolve(key);
      const claims = found?.sources.claims;
      const latest = found && claims?.isSynced ? claims.get(found.ref.name, found.ref.namespace) : undefined;
      const isSame = !observed || observed.claim?.metadata.uid === latest?.metadata.uid;
      return latest && isSame ? failureStatus(latest, message) : undefined;
    },
  });
}
