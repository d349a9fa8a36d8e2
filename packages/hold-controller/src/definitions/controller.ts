import {
  type Change,
  type Indexer,
  labelled,
  type ServedApi,
  type ServedApis,
  startController,
  triggerKeys,
} from '@leafward/core';
import {
  CRD,
  controllerOf,
  digString,
  groupKindOf,
  isDeleting,
  isOwnedBy,
  isProtected,
  type KubeObject,
  keyOf,
  LABEL,
  refOf,
  sameKind,
} from '@leafward/model';
import { crdNamesOf } from '@leafward/model/api';
import { cascadeFrom } from '@leafward/teardown';
import { defer, finalize, map, mergeMap, startWith } from 'rxjs';
import type { Context } from '../context.ts';
import { isLifecycleChange, LOOK_AGAIN_MS } from '../observe/observer.ts';
import { decideDefinition, kindsOf, type Observed } from './decide.ts';

const byProtection: Indexer = (object) => (isProtected(object) ? ['protected'] : []);

const mayMatter = (change: Change) =>
  isLifecycleChange(change) ||
  sameKind(change.object, CRD) ||
  isProtected(change.object) !== isProtected(change.previous ?? change.object);

/** Runs the holds of XRDs and their CRDs. A key is the `Kind.group` of an API's composite. */
export function startDefinitionHolds(
  { runtime, observer, lineage, holds, cascade }: Context,
  apis: ServedApis,
): void {
  const keyOfApi = ({ definition }: ServedApi) => groupKindOf(definition.composite);
  const sourceOf = (key: string) => `definition ${key}`;

  function expectInstances(api: ServedApi): void {
    for (const kind of kindsOf(api.definition)) holds.expect(sourceOf(keyOfApi(api)), 'inUse', kind);
  }

  function observe({ definition }: ServedApi): Observed {
    const { xrd, spec, claim, composite } = definition;
    return {
      definition,
      crds: crdNamesOf(spec)
        .flatMap((name) => observer.resolve({ ...CRD, name }) ?? [])
        .filter((crd) => isOwnedBy(crd, xrd) || !controllerOf(crd)),
      claims: claim ? observer.allOf(claim)?.size : 0,
      composites: observer.allOf(composite)?.size,
      protectedInstance: kindsOf(definition)
        .map((kind) => observer.allOf(kind)?.find(byProtection, 'protected')[0])
        .find(Boolean),
    };
  }

  cascade.add((object) => {
    const api = lineage.apiOf(object);
    const doomed = api && isDeleting(api.definition.xrd) && decideDefinition(observe(api)).doomed;
    return doomed && sameKind(object, doomed) ? cascadeFrom(refOf(api.definition.xrd)) : undefined;
  });

  /** Emits at the start and after each edit, and watches the API's instances meanwhile. */
  const editsOf = (api: ServedApi) =>
    defer(() => {
      const key = keyOfApi(api);
      for (const kind of kindsOf(api.definition)) void observer.watch(api, kind);
      expectInstances(api);
      return api.edited$.pipe(
        startWith(undefined),
        map(() => key),
        finalize(() => {
          observer.release(api);
          holds.want(sourceOf(key), []);
        }),
      );
    });

  const keysAround = (object: KubeObject) => {
    const defined = {
      apiVersion: `${digString(object, 'spec', 'group')}/`,
      kind: digString(object, 'spec', 'names', 'kind') ?? '',
    };
    const api = lineage.apiOf(sameKind(object, CRD) ? defined : object);
    return api ? [keyOfApi(api)] : [];
  };

  /** By API, the kind whose instances were last handed to the cascade. Later ones reach it by their own events. */
  const cascading = new WeakMap<ServedApi, string>();

  startController(runtime, {
    name: 'definition-holds',
    // It writes nothing itself, and the last instance's delete may be followed at once by the XRD's.
    skipsRateLimit: () => true,
    triggers: [
      apis.started$.pipe(
        mergeMap(editsOf),
        triggerKeys((key) => [key]),
      ),
      observer.changes$.pipe(triggerKeys((change) => (mayMatter(change) ? keysAround(change.object) : []))),
    ],
    async observe(key, turn) {
      const started = apis.find(key);
      const kinds = started ? kindsOf(started.definition) : [];
      const listed = [
        ...kinds.map((kind) => observer.watch(started, kind)),
        observer.watch(apis, CRD, labelled(LABEL.owned)),
      ];
      await turn.releaseWorkerWhile(Promise.all(listed));
      return started && started === apis.find(key) ? { api: started, ...observe(started) } : undefined;
    },
    decide: (observed) => decideDefinition(observed),
    async act({ wants, doomed }, { api, claims, composites }, turn) {
      holds.want(sourceOf(keyOfApi(api)), wants);
      if (claims === undefined || composites === undefined || observer.isUnread(groupKindOf(CRD))) {
        expectInstances(api);
        turn.requeueAfter(LOOK_AGAIN_MS);
      }
      if (doomed && cascading.get(api) !== doomed.kind)
        cascade.consider(observer.allOf(doomed)?.list().map(keyOf) ?? []);
      cascading.set(api, doomed?.kind ?? '');
    },
  });
}
