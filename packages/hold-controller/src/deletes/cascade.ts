import { type KeyQueue, type Runtime, startController, triggerKeys } from '@leafward/core';
import { holdsOn, isDeleting, isOwned, type KubeObject, keyOf } from '@leafward/model';
import type { Holds } from '../marks/holds.ts';
import type { Observer } from '../observe/observer.ts';

/** Whether something that is being deleted takes this object with it. */
export type Rule = (object: KubeObject) => boolean;

/** Deletes what a rule dooms, as soon as nothing holds it. What a composite owns is left to the composite. */
export class Cascade {
  readonly #rules: Rule[] = [];
  readonly #queue: KeyQueue;

  constructor(runtime: Runtime, observer: Observer, holds: Holds) {
    this.#queue = startController(runtime, {
      name: 'cascade',
      triggers: [
        observer.changes$.pipe(
          triggerKeys(({ object, deleted }) => (!deleted && this.#isDoomed(object) ? [keyOf(object)] : [])),
        ),
      ],
      observe: async (key, turn) => {
        await turn.releaseWorkerWhile(observer.settled());
        const object = observer.get(key);
        if (!object || !this.#isDoomed(object)) return undefined;
        return { object, isHoldOnTheWay: holds.isWanted(key, 'inUse', 'protected', 'beneath') };
      },
      decide: ({ object, isHoldOnTheWay }) => !isHoldOnTheWay && holdsOn(object).length === 0,
      act: async (deletes, { object }) => deletes && runtime.client.delete(object),
      failureStatus: (message, _, observed) =>
        observed && { object: observed.object, warning: { reason: 'CannotDelete', message } },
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
}
