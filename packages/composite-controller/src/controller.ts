import {
  byCompositionName,
  type Change,
  CONNECTION_SECRETS,
  pausedReport,
  type Report,
  type Runtime,
  reportFailure,
  type ServedApi,
  type ServedApis,
  type Turn,
  type Watches,
  writeReport,
} from '@leafward/core';
import {
  FINALIZER,
  groupKindOf,
  hasFinalizer,
  isConditionTrue,
  isDeleting,
  isPaused,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  NAMESPACE,
  ownersOf,
  parseKey,
  SECRET,
  summarize,
  UserError,
} from '@leafward/model';
import {
  COMPOSITION,
  COMPOSITION_REVISION,
  FUNCTION,
  FUNCTION_REVISION,
  isUsage,
  USAGE_KINDS,
} from '@leafward/model/api';
import { byUsed } from '@leafward/teardown';
import { compositionTopic } from './catalog.ts';
import type { CompositeOptions, Context, SharedCaches } from './context.ts';
import { deleteComposite } from './delete-composite.ts';
import { Interests } from './interests.ts';
import { type ApiWatches, Lookup } from './lookup.ts';
import { priorityOfComposite, priorityOfInput } from './priorities.ts';
import { needsRetry } from './removal.ts';
import { syncComposite } from './sync-composite.ts';

async function advance(
  context: Context,
  composite: KubeObject,
): Promise<{ composite: KubeObject; report?: Report }> {
  // Stripped of our finalizer, it may still wait for its resources, which the collector is held off.
  const waitsForUs = [FINALIZER.composite, FINALIZER.foreground].some((it) => hasFinalizer(composite, it));
  if (isDeleting(composite) && !waitsForUs) return { composite };
  if (isPaused(composite)) return { composite, report: pausedReport(composite) };
  if (isDeleting(composite)) return { composite, report: await deleteComposite(context, composite) };
  return (await syncComposite(context, composite)) ?? { composite };
}

async function reconcileComposite(
  context: Context,
  observed: KubeObject,
  latest: () => KubeObject | undefined,
) {
  const { runtime, turn } = context;
  const eventReason = isDeleting(observed) ? 'DeleteCompositeResource' : 'ComposeResources';
  const faults = await advance(context, observed)
    .then(async ({ composite, report }) => {
      // This run's own write brings another. In an edit of many composites, that comes after their resources.
      const isFollowed = composite.metadata.generation !== observed.metadata.generation;
      const behind = isFollowed && isConditionTrue(observed, 'Ready');
      if (report) await writeReport(runtime, turn, composite, behind ? { ...report, behind } : report);
      return summarize(report?.waits.filter(needsRetry) ?? []);
    })
    .catch(async (error) => {
      await reportFailure(runtime, turn, latest(), eventReason, error);
      throw error;
    });
  if (!faults) return;
  runtime.events.record(observed, 'Warning', eventReason, faults);
  throw new UserError(faults);
}

async function sharedCaches(runtime: Runtime, watches: Watches): Promise<SharedCaches> {
  // Beside Crossplane 1.x, the newer kinds of Usage do not exist.
  const usageKinds = await Promise.all(
    USAGE_KINDS.map((kind) => runtime.client.discovery.resolveAnyVersion(kind)),
  );
  const caches = {
    compositions: watches.cache(COMPOSITION),
    revisions: watches.cache(COMPOSITION_REVISION),
    secrets: watches.cache(SECRET, CONNECTION_SECRETS),
    namespaces: watches.cache(NAMESPACE),
    functions: watches.cache(FUNCTION),
    functionRevisions: watches.cache(FUNCTION_REVISION),
    usages: usageKinds.flatMap((kind) => (kind ? [watches.cache(kind)] : [])),
  };
  await Promise.all(
    Object.values(caches)
      .flat()
      .map((cache) => cache.synced()),
  );
  return caches;
}

/** Composes the resources of every served API's composites, and tears them down. */
export async function startCompositeController(
  runtime: Runtime,
  apis: ServedApis,
  options: CompositeOptions,
): Promise<void> {
  const shared = runtime.watches();
  const caches = await sharedCaches(runtime, shared);
  const interests = new Interests();
  const watchesByApi = new WeakMap<ServedApi, ApiWatches>();

  function resolve(key: string) {
    const { groupKind, name, namespace } = parseKey(key);
    const api = apis.find(groupKind);
    const own =
      api && groupKindOf(api.definition.composite) === groupKind ? watchesByApi.get(api) : undefined;
    if (!api || !own) return undefined;
    const cache = own.watches.cache(api.definition.composite);
    return { api, own, cache, composite: () => (cache.isSynced ? cache.get(name, namespace) : undefined) };
  }

  async function reconcile(key: string, turn: Turn): Promise<void> {
    interests.reset(key);
    const found = resolve(key);
    if (!found) return;
    await found.cache.synced();
    const { narrowWatches } = found.own;
    const openWatches = () => {
      const watches = found.api.watches();
      watches.changes$.subscribe(({ initial }) => initial || queue.add(key));
      return watches;
    };
    const lookup = new Lookup(runtime.client, found.own, openWatches, (topic) => interests.note(key, topic));
    const composite = found.composite();
    const context: Context = {
      ...options,
      ...caches,
      runtime,
      apis,
      turn,
      definition: found.api.definition,
      lookup,
    };
    const latest = () => {
      const now = found.composite();
      return now?.metadata.uid === composite?.metadata.uid ? now : undefined;
    };
    try {
      if (composite) await reconcileComposite(context, composite, latest);
    } finally {
      narrowWatches.get(key)?.close();
      if (lookup.narrowWatches) narrowWatches.set(key, lookup.narrowWatches);
      else narrowWatches.delete(key);
    }
  }

  function laneOf(key: string): string {
    const composite = resolve(key)?.composite();
    return composite?.metadata.namespace ?? (composite && labelOf(composite, LABEL.claimNamespace)) ?? '';
  }

  /** A long teardown takes a run for each step, and writes nothing that another could fight over. */
  function skipsRateLimit(key: string): boolean {
    const composite = resolve(key)?.composite();
    return composite !== undefined && isDeleting(composite);
  }

  const queue = runtime.controller('composite', { reconcile, laneOf, skipsRateLimit });
  function wake(change: Change): void {
    const { object, initial } = change;
    if (initial) return;
    const isRevision = object.kind === COMPOSITION_REVISION.kind;
    const topics = [
      keyOf(object),
      groupKindOf(object),
      ...ownersOf(object).map(({ uid }) => uid),
      ...(isUsage(object) ? byUsed(object) : []),
      ...(isRevision ? byCompositionName(object).map(compositionTopic) : []),
    ];
    const priority = priorityOfInput(change);
    for (const topic of topics) for (const key of interests.keysFor(topic)) queue.add(key, priority);
  }

  shared.changes$.subscribe(wake);
  apis.started$.subscribe((api) => {
    const watches = api.watches();
    watchesByApi.set(api, { watches, composedCaches: new Set(), narrowWatches: new Map() });
    watches.changes$.subscribe(wake);
    const composites = watches.cache(api.definition.composite);
    composites.changes$.subscribe((change) => queue.add(keyOf(change.object), priorityOfComposite(change)));
    api.edited$.subscribe(() => {
      if (composites.isSynced)
        for (const composite of composites.list()) queue.add(keyOf(composite), 'background');
    });
  });
}
