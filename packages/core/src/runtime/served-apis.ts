import {
  digString,
  groupKindOf,
  type Kind,
  type KubeObject,
  LABEL,
  labelOf,
  type Manifest,
  messageOf,
} from '@leafward/model';
import { type Definition, definitionOf } from '@leafward/model/api';
import { defer, from, merge, type Observable, Subject } from 'rxjs';
import type { Change } from '../cache/cache.ts';
import type { Watches } from '../cache/caches.ts';
import type { Runtime } from './runtime.ts';

export type Serving = Readonly<{
  /** Which kinds of XRD are this process's to serve. */
  xrdKinds: readonly Kind[];
  shard?: string;
}>;

/** One API for as long as it is served under the same types. */
export type ServedApi = Readonly<{
  /** Always the latest state of the XRD. */
  definition: Definition<KubeObject>;
  /** Fires after each edit of the XRD, and completes when the API is no longer served. */
  edited$: Observable<void>;
  /** New watches that end with the API. */
  watches(): Watches;
}>;

type Entry = { -readonly [Field in keyof ServedApi]: ServedApi[Field] } & { edited$: Subject<void> };

const typesOf = ({ composite, claim }: Definition) => [composite, claim].flatMap((kind) => kind ?? []);

/** The APIs whose CRDs the definition controller has established. Other controllers start and stop by it. */
export class ServedApis {
  readonly #byXrdUid = new Map<string, Entry>();
  readonly #byGroupKind = new Map<string, Entry>();
  readonly #started$ = new Subject<ServedApi>();

  /** Every API that is served now, and each later one as it starts. */
  readonly started$: Observable<ServedApi> = defer(() =>
    merge(from([...this.#byXrdUid.values()]), this.#started$),
  );

  readonly #xrds: Watches;

  /** Follows the XRDs from now on, also while they cannot be listed yet. */
  constructor(
    private readonly runtime: Runtime,
    readonly serving: Serving,
  ) {
    this.#xrds = runtime.caches.open();
    this.#xrds.changes$.subscribe((change) => this.#follow(change));
    runtime.onStop(() => this.close());
    for (const kind of serving.xrdKinds) this.#xrds.cache(kind);
  }

  static async start(runtime: Runtime, serving: Serving): Promise<ServedApis> {
    const apis = new ServedApis(runtime, serving);
    await Promise.all(serving.xrdKinds.map((kind) => apis.#xrds.synced(kind)));
    return apis;
  }

  close(): void {
    this.#xrds.close();
    for (const api of this.#byXrdUid.values()) api.edited$.complete();
  }

  isInShard(xrd: KubeObject): boolean {
    return labelOf(xrd, LABEL.shard) === this.serving.shard;
  }

  /** The API that has this `Kind.group` as its composite or its claim. */
  find(groupKind: string): ServedApi | undefined {
    return this.#byGroupKind.get(groupKind);
  }

  ofXrd(xrd: Manifest): ServedApi | undefined {
    return this.#byXrdUid.get(xrd.metadata.uid ?? '');
  }

  #follow({ object: xrd, deleted }: Change): void {
    const definition = deleted || !this.isInShard(xrd) ? undefined : this.#established(xrd);
    const current = this.#byXrdUid.get(xrd.metadata.uid);
    if (
      current &&
      definition &&
      JSON.stringify(typesOf(current.definition)) === JSON.stringify(typesOf(definition))
    ) {
      current.definition = definition;
      current.edited$.next();
      return;
    }
    if (current) this.#stop(current);
    if (definition) this.#start(definition);
  }

  #established(xrd: KubeObject): Definition<KubeObject> | undefined {
    const controls = (type: string) => digString(xrd, 'status', 'controllers', type, 'kind');
    if (!controls('compositeResourceType')) return undefined;
    try {
      const definition = definitionOf(xrd);
      if (definition.onStandby) return undefined;
      return controls('compositeResourceClaimType') ? definition : { ...definition, claim: undefined };
    } catch (error) {
      this.runtime.log.warn(messageOf(error));
      return undefined;
    }
  }

  #start(definition: Definition<KubeObject>): void {
    const edited$ = new Subject<void>();
    const watches = () => {
      const opened = this.runtime.caches.open();
      const subscription = edited$.subscribe({ complete: () => opened.close() });
      opened.changes$.subscribe({ complete: () => subscription.unsubscribe() });
      return opened;
    };
    const api: Entry = { definition, edited$, watches };
    this.#byXrdUid.set(definition.xrd.metadata.uid, api);
    for (const kind of typesOf(definition)) this.#byGroupKind.set(groupKindOf(kind), api);
    this.#started$.next(api);
  }

  #stop(api: Entry): void {
    this.#byXrdUid.delete(api.definition.xrd.metadata.uid);
    for (const groupKind of typesOf(api.definition).map(groupKindOf)) {
      if (this.#byGroupKind.get(groupKind) === api) this.#byGroupKind.delete(groupKind);
    }
    api.edited$.complete();
  }
}
