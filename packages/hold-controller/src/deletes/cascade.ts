import { isStale, type KeyQueue, type Runtime } from '@leafward/core';
import { holdsOn, isDeleting, isOwned, type KubeObject, keyOf, messageOf } from '@leafward/model';
import type { Holds } from '../engine/holds.ts';
import type { Observer } from '../observe/observer.ts';

/** Whether something that is being deleted takes this object with it. */
export type Rule = (object: KubeObject) => boolean;

/** Deletes what a rule dooms, as soon as nothing holds it. What a composite owns is left to the composite. */
export class Cascade {
  readonly #rules: Rule[] = [];
  readonly #queue: KeyQueue;

  constructor(
    private readonly runtime: Runtime,
    private readonly observer: Observer,
    private readonly holds: Holds,
  ) {
    this.#queue = runtime.controller('cascade', {
      reconcile: async (key, turn) => {
        await turn.releaseWorkerWhile(observer.settled());
        await this.#delete(key);
      },
    });
    observer.changes$.subscribe(({ object, deleted }) => {
      if (!deleted && this.#isDoomed(object)) this.#queue.add(keyOf(object));
    });
  }

  add(rule: Rule): void {
    this.#rules.push(rule);
  }

  /** For when a rule has begun to apply to objects that did not change. */
  consider(keys: Iterable<string>): void {
    for (const key of keys) this.#queue.add(key);
  }

  #isDoomed(object: KubeObject): boolean {
    return !isDeleting(object) && !isOwned(object) && this.#rules.some((rule) => rule(object));
  }

  async #delete(key: string): Promise<void> {
    const object = this.observer.get(key);
    if (!object || !this.#isDoomed(object)) return;
    if (holdsOn(object).length > 0 || this.holds.isWanted(key, 'inUse', 'protected', 'beneath')) return;
    try {
      await this.runtime.client.delete(object);
    } catch (error) {
      if (!isStale(error)) this.runtime.events.record(object, 'Warning', 'CannotDelete', messageOf(error));
      throw error;
    }
  }
}
