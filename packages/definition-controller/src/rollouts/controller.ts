import {
  byCompositionName,
  type Change,
  type Runtime,
  type ServedApi,
  type ServedApis,
  skipInitial,
  startController,
  triggerKeys,
  triggerRelated,
  type Watches,
} from '@leafward/core';
import { digRecord, digString, groupKindOf, type KubeObject, once, selectionOf } from '@leafward/model';
import {
  COMPOSITION,
  COMPOSITION_REVISION,
  COMPOSITION_ROLLOUT,
  isUnderWay,
  rolloutsIn,
} from '@leafward/model/api';
import { audit, groupBy, map, merge, mergeMap, timer } from 'rxjs';
import { act } from './act.ts';
import { decide } from './decide.ts';
import { RolloutObserver } from './observe.ts';

/** A reconcile looks at every composite of the kind, so the larger a fleet is, the longer its changes gather. */
const gatherMs = (composites: number) => Math.max(100, composites / 5);

const ownName = ({ metadata }: KubeObject) => [metadata.name];

function byCompositeType(composition: KubeObject): string[] {
  const type = digRecord(composition, 'spec', 'compositeTypeRef');
  return [
    groupKindOf({ apiVersion: digString(type, 'apiVersion') ?? '', kind: digString(type, 'kind') ?? '' }),
  ];
}

/**
 * Moves the composites of a staged Composition to each new revision. It writes only the CompositionRollout, which
 * the composite controller obeys. Its keys are the names of Compositions, and it runs where their composites do.
 */
export async function startRolloutController(
  runtime: Runtime,
  apis: ServedApis,
  makesRevisions: boolean,
): Promise<void> {
  const watches = runtime.watches();
  const [compositions, revisions, records] = await Promise.all([
    watches.synced(COMPOSITION),
    watches.synced(COMPOSITION_REVISION),
    watches.synced(COMPOSITION_ROLLOUT),
  ]);
  const watchesByApi = new WeakMap<ServedApi, Watches>();
  const compositesOf = (api: ServedApi) =>
    once(watchesByApi, api, api.watches).cache(api.definition.composite);
  const sources = { runtime, apis, compositions, revisions, records, compositesOf, makesRevisions };
  const observer = new RolloutObserver(sources);
  const namesFor = ({ definition }: ServedApi) =>
    compositions.find(byCompositeType, groupKindOf(definition.composite)).flatMap(ownName);

  /** A selector may ask for an older revision, whose rollout has yet to begin. */
  function concernedBy(api: ServedApi, { object }: Change): string[] {
    const hasSelector =
      selectionOf(object).compositionRevisionSelector ??
      api.definition.spec.defaultCompositionRevisionSelector;
    return namesFor(api).filter((name) => {
      const { rollouts } = rolloutsIn(records.get(name));
      return rollouts.some((it) => hasSelector || isUnderWay(it) || (it.phase === 'Undone' && it.moved > 0));
    });
  }

  function fleetSize(name: string): number {
    const api = observer.apiOf(compositions.get(name));
    return api && compositesOf(api).isSynced ? compositesOf(api).size : 0;
  }

  const fleetChanges$ = merge(
    // Most of these are this controller's own counts.
    records.changes$.pipe(triggerRelated(ownName)),
    observer.changedBeneath$.pipe(triggerKeys((name) => [name])),
    apis.started$.pipe(
      mergeMap((api) =>
        compositesOf(api).changes$.pipe(
          skipInitial(),
          triggerKeys((change) => concernedBy(api, change)),
        ),
      ),
    ),
  ).pipe(
    groupBy((trigger) => ('key' in trigger ? trigger.key : '')),
    mergeMap((same$) => same$.pipe(audit(() => timer(gatherMs(fleetSize(same$.key)))))),
  );

  startController(runtime, {
    name: 'rollout',
    triggers: [
      compositions.changes$.pipe(triggerRelated(ownName)),
      revisions.changes$.pipe(triggerRelated(byCompositionName)),
      apis.started$.pipe(
        mergeMap((api) => merge([api], api.edited$.pipe(map(() => api)))),
        triggerKeys(namesFor),
      ),
      fleetChanges$,
    ],
    observe: (name, attempt) => observer.observe(name, attempt),
    decide,
    act: (plan, observed, attempt) => act(runtime, plan, observed, attempt),
  });
}
