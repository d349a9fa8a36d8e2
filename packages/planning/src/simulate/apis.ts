import type { Catalog } from '@leafward/inspect/catalog';
import {
  conditionOf,
  dig,
  groupKindOf,
  type Kind,
  type KubeObject,
  keyOf,
  once,
  sameKind,
} from '@leafward/model';
import { CLAIM_ANCHOR, type Definition, definitionOf, TWIN_XRD, XRD } from '@leafward/model/api';
import type { World } from '../cluster/world.ts';
import type { TreeChanges } from '../document.ts';

export type Api = Readonly<{ definition: Definition<KubeObject> }>;
type Engine = TreeChanges['engine'];

/** The APIs that the XRDs define once the change is applied, and who runs each. */
export class Apis {
  readonly #byGroupKind = new Map<string, Api>();
  readonly #engines = new Map<Api, Promise<Engine>>();

  private constructor(
    private readonly world: World,
    private readonly catalog: Catalog,
    readonly all: readonly Api[],
  ) {
    for (const api of all) {
      const { composite, claim } = api.definition;
      for (const kind of claim ? [composite, claim] : [composite])
        this.#byGroupKind.set(groupKindOf(kind), api);
    }
  }

  static async read(world: World, catalog: Catalog): Promise<Apis> {
    const caches = await Promise.all([XRD, TWIN_XRD].map((kind) => world.synced(kind)));
    const all = caches
      .flatMap((cache) => cache.list())
      .flatMap((xrd) => {
        // The status names the version that was in use before the change.
        const current = world.isTouched(keyOf(xrd)) ? { ...xrd, status: undefined } : xrd;
        try {
          return [{ definition: definitionOf<KubeObject>(current) }];
        } catch {
          return [];
        }
      });
    return new Apis(world, catalog, all);
  }

  find(groupKind: string): Api | undefined {
    return this.#byGroupKind.get(groupKind);
  }

  of(kind: Kind): Api | undefined {
    return this.find(groupKindOf(kind));
  }

  /** Where both are installed, the composites tell: only Leafward's CRDs have `status.observedGeneration`. */
  engineOf(api: Api): Promise<Engine> {
    return once(this.#engines, api, async () => {
      if (!this.catalog.find(CLAIM_ANCHOR)) return 'Crossplane';
      if (sameKind(api.definition.xrd, TWIN_XRD)) return 'Leafward';
      const reconciled = (await this.world.synced(api.definition.composite))
        .list()
        .flatMap((it) => this.world.storedOf(it) ?? [])
        .filter((it) => conditionOf(it, 'Ready'));
      const isLeafwards = (it: KubeObject) => dig(it, 'status', 'observedGeneration') !== undefined;
      return reconciled.length === 0 || reconciled.some(isLeafwards) ? 'Leafward' : 'Crossplane';
    });
  }
}
