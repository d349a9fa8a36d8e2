import { decide, type Plan, STEPS_SECRET_TYPE } from '@leafward/composition';
import {
  type Attempt,
  byCompositionName,
  type Change,
  managersOf,
  type Runtime,
  type ServedApi,
  type ServedApis,
  skipInitial,
  startController,
  triggerAll,
  triggerKeys,
  triggerSelf,
} from '@leafward/core';
import {
  groupKindOf,
  isDeleting,
  keyOf,
  LABEL,
  labelOf,
  once,
  ownersOf,
  parseKey,
  refKey,
  SECRET,
  sameKind,
} from '@leafward/model';
import {
  byFormerKey,
  COMPOSITION,
  COMPOSITION_REVISION,
  COMPOSITION_ROLLOUT,
  isOnlyReported,
  isUsage,
  RELEASED_KINDS,
} from '@leafward/model/api';
import { compositionTopic } from '@leafward/observation/composite/catalog';
import { type ApiWatches, Lookup } from '@leafward/observation/composite/lookup';
import { type Observation, observe } from '@leafward/observation/composite/observe';
import { sharedCaches } from '@leafward/observation/composite/shared-caches';
import { byUsed } from '@leafward/teardown';
import { map, merge, mergeAll, mergeMap, type Observable, Subject } from 'rxjs';
import { act, type Result } from './act.ts';
import type { CompositeOptions, Context } from './context.ts';
import { Interests } from './interests.ts';
import { priorityOfComposite, priorityOfInput } from './priorities.ts';
import { ReleasedApis } from './released-apis.ts';
import { rolloutTopicsOf } from './rollouts.ts';
import { failureStatus, status } from './status.ts';
import { startStoredStepsSweep } from './stored-steps.ts';

/** The names under which a reconcile may have noted its interest in the object. */
function topicsOf(change: Change): string[] {
  const { object, previous, deleted } = change;
  if (sameKind(object, COMPOSITION_ROLLOUT)) return rolloutTopicsOf(change);
  if (sameKind(object, COMPOSITION) && !deleted && isOnlyReported(object, previous)) return [];
  return [
    keyOf(object),
    groupKindOf(object),
    ...[...ownersOf(object), ...(previous ? ownersOf(previous) : [])].map(({ uid }) => uid),
    ...byFormerKey(object),
    ...(isUsage(object) ? byUsed(object) : []),
    ...(object.kind === COMPOSITION_REVISION.kind ? byCompositionName(object).map(compositionTopic) : []),
  ];
}

/** Composes the resources of every served API's composites, and tears them down. */
export async function startCompositeController(
  runtime: Runtime,
  apis: ServedApis,
  { stepsNamespace, ...options }: CompositeOptions & Readonly<{ stepsNamespace: string }>,
): Promise<void> {
  const shared = runtime.watches();
  const [inputs, rollouts] = await Promise.all([
    sharedCaches(runtime.client, shared),
    shared.synced(COMPOSITION_ROLLOUT),
  ]);
  const caches = { ...inputs, rollouts };
  const released = await Promise.all(RELEASED_KINDS.map((kind) => shared.synced(kind)));
  const releasedApis = new ReleasedApis(runtime, apis, released);
  const stepSecrets = await shared.synced(SECRET, {
    selector: { namespace: stepsNamespace, fieldSelector: `type=${STEPS_SECRET_TYPE}` },
    matches: ({ type, metadata }) => type === STEPS_SECRET_TYPE && metadata.namespace === stepsNamespace,
  });
  const interests = new Interests();
  /** For each watch that one composite has to itself, that composite's key at every change. */
  const narrowWatches$ = new Subject<Observable<string>>();
  const watchesByApi = new WeakMap<ServedApi, ApiWatches>();
  const watchesOf = (api: ServedApi) =>
    once(
      watchesByApi,
      api,
      (): ApiWatches => ({
        watches: api.watches(),
        composedCaches: new Set(),
        narrowWatches: new Map(),
      }),
    );
  const compositesOf = (api: ServedApi) => watchesOf(api).watches.cache(api.definition.composite);

  function apiOf(key: string): ServedApi | undefined {
    const { groupKind } = parseKey(key);
    const api = apis.find(groupKind) ?? releasedApis.find(key);
    return api && groupKindOf(api.definition.composite) === groupKind ? api : undefined;
  }

  function compositeOf(key: string) {
    const { name, namespace } = parseKey(key);
    const api = apiOf(key);
    const composites = api && compositesOf(api);
    return composites?.isSynced ? composites.get(name, namespace) : undefined;
  }

  async function observeKey(key: string, attempt: Attempt) {
    interests.reset(key);
    const api = apiOf(key);
    if (!api) return undefined;
    await compositesOf(api).synced();
    const openWatches = () => {
      const watches = api.watches();
      narrowWatches$.next(
        watches.changes$.pipe(
          skipInitial(),
          map(() => key),
        ),
      );
      return watches;
    };
    const own = watchesOf(api);
    const lookup = new Lookup(runtime.client, own, openWatches, (topic) => interests.note(key, topic));
    const context: Context = {
      ...options,
      ...caches,
      runtime,
      apis,
      attempt,
      lookup,
      released,
      stepStore: { namespace: stepsNamespace, secrets: stepSecrets },
      managersOf: (object) => managersOf(runtime.client, object),
      definition: api.definition,
    };
    try {
      const composite = compositeOf(key);
      const observed = composite && (await observe(context, composite));
      return observed && { ...observed, context };
    } finally {
      own.narrowWatches.get(key)?.close();
      if (lookup.narrowWatches) own.narrowWatches.set(key, lookup.narrowWatches);
      else own.narrowWatches.delete(key);
    }
  }

  const triggerInterested = (changes$: Observable<Change>) =>
    changes$.pipe(
      skipInitial(),
      triggerKeys(
        (change) => topicsOf(change).flatMap((topic) => [...interests.keysFor(topic)]),
        priorityOfInput,
      ),
    );
  const triggersOf = (api: ServedApi) =>
    merge(
      triggerInterested(watchesOf(api).watches.changes$),
      compositesOf(api).changes$.pipe(triggerSelf(priorityOfComposite)),
      api.edited$.pipe(triggerAll(compositesOf(api))),
    );

  startController<Observation & { context: Context }, Plan, Result>(runtime, {
    name: 'composite',
    triggers: [
      triggerInterested(shared.changes$),
      narrowWatches$.pipe(
        mergeAll(),
        triggerKeys((key) => [key]),
      ),
      merge(apis.started$, releasedApis.started$).pipe(mergeMap(triggersOf)),
    ],
    observe: observeKey,
    decide,
    act: (plan, observed) => act(observed.context, plan, observed),
    status: (result, { composite }, plan) => status(composite, plan, result),
    failureStatus(message, key, observed) {
      const latest = compositeOf(key);
      const isSame = !observed || observed.composite.metadata.uid === latest?.metadata.uid;
      return latest && isSame ? failureStatus(latest, message) : undefined;
    },
    laneOf(key) {
      const composite = compositeOf(key);
      return composite?.metadata.namespace ?? (composite && labelOf(composite, LABEL.claimNamespace)) ?? '';
    },
    // A long teardown takes a run for each step, and writes nothing that another could fight over.
    skipsRateLimit(key) {
      const composite = compositeOf(key);
      return composite !== undefined && isDeleting(composite);
    },
  });
  releasedApis.start();
  startStoredStepsSweep(runtime, stepSecrets, (place) =>
    [
      compositeOf(refKey(place)) ?? [],
      ...released.map((cache) => cache.find(byFormerKey, refKey(place))),
    ].flat(),
  );
}
