import { type Cache, composedFilter, type Runtime, type Turn, type Watches } from '@leafward/core';
import { type Find, groupKindOf, type KubeObject, type ObjectRef, type Tree, treeOf } from '@leafward/model';

type Known = Readonly<{ tree: Tree; reads: readonly (readonly [ObjectRef, KubeObject | undefined])[] }>;

/** What is beneath the composites of a rollout. A tree stays the same object until something in it changes. */
export class Trees {
  readonly watches: Watches;
  readonly #kinds = new Map<string, Readonly<{ cache: Cache; namespaced: boolean }>>();
  readonly #known = new WeakMap<KubeObject, Known>();

  constructor(private readonly runtime: Runtime) {
    this.watches = runtime.caches.open();
  }

  readonly #find: Find = (ref) => {
    const kind = this.#kinds.get(groupKindOf(ref));
    return kind?.cache.get(ref.name, kind.namespaced ? ref.namespace : undefined);
  };

  of(composite: KubeObject): Tree {
    return this.#read(composite).tree;
  }

  #read(composite: KubeObject): Known {
    const known = this.#known.get(composite);
    if (known?.reads.every(([ref, object]) => this.#find(ref) === object)) return known;
    const reads: [ObjectRef, KubeObject | undefined][] = [];
    const tree = treeOf(composite, (ref) => {
      const object = this.#find(ref);
      reads.push([ref, object]);
      return object;
    });
    this.#known.set(composite, { tree, reads });
    return { tree, reads };
  }

  /** Joins the watches that the composites' own controller keeps. Each kind can reveal others beneath it. */
  async watch(composites: readonly KubeObject[], turn: Turn): Promise<void> {
    const tried = new Set<string>();
    for (;;) {
      const missing = composites.flatMap((it) =>
        this.#read(it).reads.flatMap(([ref, object]) => (object ? [] : ref)),
      );
      const ref = missing.find((it) => !this.#kinds.has(groupKindOf(it)) && !tried.has(groupKindOf(it)));
      if (!ref) return;
      tried.add(groupKindOf(ref));
      const served = await this.runtime.client.discovery.resolveAnyVersion(ref);
      // A kind that cannot be listed is among its composite's own blockers.
      const synced = served && this.watches.synced(served, composedFilter(served)).catch(() => undefined);
      const cache = synced && (await turn.releaseWorkerWhile(synced));
      if (cache) this.#kinds.set(groupKindOf(ref), { cache, namespaced: served.namespaced });
    }
  }
}
