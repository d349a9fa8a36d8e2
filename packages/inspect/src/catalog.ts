import type { ApiResource, Client } from '@leafward/core';
import {
  groupKindOf,
  groupOf,
  isLeafwardKind,
  type Kind,
  once,
  sameKind,
  twinGroupOf,
  versionOf,
} from '@leafward/model';

/** Every kind that a cluster serves. Preferred versions come first. */
export class Catalog {
  readonly #preferred = new Map<string, ApiResource>();
  readonly #types = new Map<string, string>();

  constructor(readonly resources: readonly ApiResource[]) {
    for (const resource of resources) once(this.#preferred, groupKindOf(resource), () => resource);
  }

  static async load(client: Client): Promise<Catalog> {
    return new Catalog(await client.discovery.all());
  }

  /** The kind at its preferred version. */
  find(kind: Kind): ApiResource | undefined {
    return this.#preferred.get(groupKindOf(kind));
  }

  /** Each kind once. */
  preferred(): ApiResource[] {
    return [...this.#preferred.values()];
  }

  /** The kinds that a word such as `deploy`, `Bucket`, `buckets.s3` or `jobs.v1.batch` can mean. */
  named(type: string): ApiResource[] {
    const [word, ...rest] = type.toLowerCase().split('.');
    const qualifier = rest.join('.');
    const called = this.resources.filter(({ name, singularName, kind, shortNames = [] }) =>
      [name, singularName, kind.toLowerCase(), ...shortNames].includes(word),
    );
    const readings = [
      (found: Kind) => groupOf(found) === qualifier,
      (found: Kind) => `${versionOf(found)}.${groupOf(found)}` === qualifier,
      (found: Kind) => groupOf(found).startsWith(qualifier),
    ];
    const matches = readings.map((reading) => called.filter(reading)).find((found) => found.length > 0) ?? [];
    const kinds = matches.filter((found, i) => matches.findIndex((other) => sameKind(other, found)) === i);
    // As for kubectl, a word that fits one of Leafward's kinds and its namespaced twin means the first.
    const twins = kinds.flatMap((found) => this.twinOf(found) ?? []);
    return kinds.filter((found) => !twins.some((twin) => sameKind(twin, found)));
  }

  /** The namespaced twin of one of Leafward's kinds. */
  twinOf(kind: Kind): ApiResource | undefined {
    const apiVersion = `${twinGroupOf(groupOf(kind))}/${versionOf(kind)}`;
    return isLeafwardKind(kind) ? this.find({ apiVersion, kind: kind.kind }) : undefined;
  }

  /** The shortest word that means this kind and no other. */
  typeOf(kind: Kind): string {
    return once(this.#types, groupKindOf(kind), () => {
      const word = kind.kind.toLowerCase();
      const [only, another] = this.named(word);
      // kubectl takes a category first, and providers put their configs in one called `provider`.
      const isCategory = this.resources.some(({ categories }) => categories?.includes(word));
      return (only && !another && !isCategory && sameKind(only, kind)) || !groupOf(kind)
        ? word
        : `${word}.${groupOf(kind)}`;
    });
  }
}
