import { type Kind, type KubeObject, once, sameKind } from '@leafward/model';
import { indexBy, perObject } from './collections.ts';

const NONE: readonly KubeObject[] = [];

const placesOf = perObject((objects: readonly KubeObject[]) => {
  const places = new Map<string, Map<string, KubeObject>>();
  for (const object of objects) {
    const { namespace = '', name } = object.metadata;
    once(places, namespace, () => new Map()).set(name, object);
  }
  return places;
});

/**
 * Objects by kind, namespace and name. In a large fleet, making a key for each object and each lookup would be most of
 * the work, and most kinds are never asked about.
 */
export class ObjectIndex {
  readonly #byKindName: ReadonlyMap<string, readonly KubeObject[]>;
  /** By kind, and then by the `apiVersion` that was asked for. */
  readonly #answers = new Map<string, Map<string, readonly KubeObject[]>>();

  constructor(objects: readonly KubeObject[]) {
    this.#byKindName = indexBy(objects, ({ kind }) => kind);
  }

  /** At any version. */
  ofKind(kind: Kind): readonly KubeObject[] {
    const namesakes = this.#byKindName.get(kind.kind);
    if (!namesakes) return NONE;
    const answers = once(this.#answers, kind.kind, () => new Map());
    return once(answers, kind.apiVersion, () => namesakes.filter((object) => sameKind(object, kind)));
  }

  at(kind: Kind, namespace: string, name: string): KubeObject | undefined {
    return placesOf(this.ofKind(kind)).get(namespace)?.get(name);
  }
}
