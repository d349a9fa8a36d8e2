import { type Change, type KeyQueue, type Runtime, startController, triggerKeys } from '@leafward/core';
import { type KubeObject, keyOf } from '@leafward/model';
import type { Holds } from '../marks/holds.ts';
import type { Observer } from '../observe/observer.ts';
import { decideCascade, isLeftToDelete } from './decide.ts';

/** Whether something that is being deleted takes this object with it. */
export type Rule = (object: KubeObject) => boolean;

/** Deletes what a rule dooms, as soon as nothing holds it. What a composite owns is left to the composite. */
export class Cascade {
  readonly #rules: Rule[] = [];
  readonly #queue: KeyQueue;

  constructor(runtime: Runtime, observer: Observer, holds: Holds) {
    const triggerDoomed = triggerKeys(({ object, deleted }: Change) =>
      !deleted && this.#isDoomed(object) ? [keyOf(object)] : [],
    );
    this.#queue = startController(runtime, {
      name: 'cascade',
      triggers: [observer.changes$.pipe(triggerDoomed)],
      observe: async (key, turn) => {
        await turn.releaseWorkerWhile(observer.settled());
        const object = observer.get(key);
        const isHoldOnTheWay = holds.isWanted(key, 'inUse', 'protected', 'beneath');
        return object && { object, isDoomed: this.#isDoomed(object), isHoldOnTheWay };
      },
      decide: decideCascade,
      act: async (step, { object }) => step === 'delete' && runtime.client.delete(object),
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
    return isLeftToDelete(object) && this.#rules.some((rule) => rule(object));
  }
}
