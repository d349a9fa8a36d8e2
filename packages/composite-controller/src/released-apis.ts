import type { Cache, Runtime, ServedApi, ServedApis } from '@leafward/core';
import { groupKindOf, type KubeObject, parseKey } from '@leafward/model';
import { definitionOf, formerRefOf, RELEASED_KINDS, XRD } from '@leafward/model/api';
import { EMPTY, filter, merge, Subject } from 'rxjs';

/** What an XRD would say of the kind. The cluster-scoped one may keep a legacy composite's connection Secret. */
const definitionFor = ({
  options: { group, version, kind, plural, scope },
}: (typeof RELEASED_KINDS)[number]) =>
  definitionOf<KubeObject>({
    apiVersion: XRD.apiVersion,
    kind: XRD.kind,
    metadata: { name: `${plural}.${group}`, uid: '', resourceVersion: '' },
    spec: {
      group,
      names: { kind, plural },
      scope: scope === 'Namespaced' ? scope : 'LegacyCluster',
      versions: [{ name: version, served: true, referenceable: true }],
    },
  });

/**
 * ReleasedComposites are reconciled as the composites of two APIs of their own, which outlast any XRD. Each is served
 * only while it has objects, so that the watches on their resources end with them.
 */
export class ReleasedApis {
  readonly started$ = new Subject<ServedApi>();
  readonly #served = new Map<string, Readonly<{ api: ServedApi; stop(): void }>>();

  constructor(
    private readonly runtime: Runtime,
    private readonly apis: ServedApis,
    /** In the order of `RELEASED_KINDS`. */
    private readonly caches: readonly Cache[],
  ) {}

  start(): void {
    const follow = () => RELEASED_KINDS.forEach((kind, i) => void this.#serve(kind, !!this.caches[i]?.size));
    const subscription = merge(...this.caches.map(({ changes$ }) => changes$))
      .pipe(filter(({ previous, deleted }) => deleted || !previous))
      .subscribe(follow);
    this.runtime.onStop(() => {
      subscription.unsubscribe();
      for (const { stop } of this.#served.values()) stop();
    });
  }

  /** The API of the ReleasedComposite with this key, if that is this process's to look after. */
  find(key: string): ServedApi | undefined {
    const { groupKind, name, namespace } = parseKey(key);
    const api = this.#served.get(groupKind)?.api;
    const released = api && this.caches.map((cache) => cache.get(name, namespace)).find(Boolean);
    const former = released && formerRefOf(released);
    const isOthers = former && !this.apis.find(groupKindOf(former)) && !this.apis.isInShard(released);
    return isOthers ? undefined : api;
  }

  #serve(kind: (typeof RELEASED_KINDS)[number], isWanted: boolean): void {
    const current = this.#served.get(groupKindOf(kind));
    if (current && !isWanted) {
      current.stop();
      this.#served.delete(groupKindOf(kind));
    }
    if (current || !isWanted) return;
    const watches = this.runtime.caches.open();
    const api = { definition: definitionFor(kind), edited$: EMPTY, watches: () => watches };
    this.#served.set(groupKindOf(kind), { api, stop: () => watches.close() });
    this.started$.next(api);
  }
}
