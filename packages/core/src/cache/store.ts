import type { KubeObject } from '@leafward/model';
import { SetMap } from './set-map.ts';

/** The values under which an object is found. Define one once: the function's identity names the index. */
export type Indexer = (object: KubeObject) => readonly string[];

type Index = SetMap<string, KubeObject>;

export const slotOf = ({ name, namespace }: Readonly<{ name: string; namespace?: string }>): string =>
  namespace ? `${namespace}/${name}` : name;

/** Objects of one kind, with indexes that are built on first use and kept up from then on. */
export class Store {
  readonly objects = new Map<string, KubeObject>();
  readonly #indexes = new Map<Indexer, Index>();

  put(slot: string, object: KubeObject | undefined): void {
    const old = this.objects.get(slot);
    for (const [indexer, index] of this.#indexes) {
      if (old) unlink(index, indexer, old);
      if (object) link(index, indexer, object);
    }
    if (object) this.objects.set(slot, object);
    else this.objects.delete(slot);
  }

  find(indexer: Indexer, value: string): KubeObject[] {
    let index = this.#indexes.get(indexer);
    if (!index) {
      index = new SetMap();
      for (const object of this.objects.values()) link(index, indexer, object);
      this.#indexes.set(indexer, index);
    }
    return [...index.get(value)];
  }
}

function link(index: Index, indexer: Indexer, object: KubeObject) {
  for (const value of indexer(object)) index.add(value, object);
}

function unlink(index: Index, indexer: Indexer, object: KubeObject) {
  for (const value of indexer(object)) index.delete(value, object);
}
