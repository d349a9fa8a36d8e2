import { type Client, type Filter, hasCode, isFaultOfKind } from '@leafward/core';
import { groupKindOf, type Kind, type KubeObject, once } from '@leafward/model';

/** Part of a kind that could not be read: all of it, but for what is in `except`. */
export type Gap = Readonly<{ message: string; except: readonly string[] }>;
export type Listed = Readonly<{ objects: readonly KubeObject[]; gap?: Gap }>;

/** Up to so many parts of a kind are read one by one. Past that, one list of the whole kind is cheaper. */
const FEW = 5;

/** What the cluster holds, as the user may see it. Nothing is read twice, and requests grow with kinds. */
export class Listings {
  readonly #lists = new Map<string, Promise<Listed>>();
  readonly #partsRead = new Map<string, number>();
  readonly #managers = new WeakMap<KubeObject, readonly unknown[]>();

  /** `namespaces` are tried if the user may not list a kind in all of them. */
  constructor(
    private readonly client: Client,
    private readonly namespaces: readonly string[],
  ) {}

  read(kind: Kind, filter?: Filter): Promise<Listed> {
    const type = `${kind.apiVersion} ${kind.kind}`;
    return once(this.#lists, `${type} ${JSON.stringify(filter?.selector ?? {})}`, async () => {
      const parts = (this.#partsRead.get(type) ?? 0) + 1;
      this.#partsRead.set(type, parts);
      const whole = filter && parts > FEW ? await this.read(kind) : undefined;
      return filter && whole && !whole.gap
        ? { objects: whole.objects.filter(filter.matches) }
        : this.#list(kind, filter);
    });
  }

  /** The `managedFields` of an object that was read here. */
  managersOf(object: KubeObject): readonly unknown[] {
    return this.#managers.get(object) ?? [];
  }

  async #list(kind: Kind, filter: Filter | undefined): Promise<Listed> {
    const served = await this.client.discovery.findServed(kind);
    if (!served) return { objects: [] };
    const listIn = async (namespace: string | undefined) => {
      const selector = { ...filter?.selector, namespace };
      const remember = (object: KubeObject, managers: readonly unknown[]) =>
        this.#managers.set(object, managers);
      return (await this.client.list(served, selector, undefined, remember)).objects;
    };
    try {
      return { objects: await listIn(filter?.selector.namespace) };
    } catch (error) {
      if (!isFaultOfKind(error)) throw error;
      const name = groupKindOf(kind).replace(/\.$/, '');
      if (!hasCode(error, 403))
        return { objects: [], gap: { message: `${name} cannot be read: ${error.message}`, except: [] } };
      const tried = served.namespaced && !filter?.selector.namespace ? this.namespaces : [];
      const lists = await Promise.all(tried.map((namespace) => listIn(namespace).catch(() => undefined)));
      const except = tried.filter((_, i) => lists[i]);
      const outside = except.length > 0 ? ` outside namespace ${except.join(', ')}` : '';
      return {
        objects: lists.flatMap((objects) => objects ?? []),
        gap: { message: `you may not list ${name}${outside}`, except },
      };
    }
  }
}
