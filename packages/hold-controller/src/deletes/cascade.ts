import {
  type Change,
  deleteOnRecord,
  type KeyQueue,
  type Runtime,
  startController,
  triggerKeys,
} from '@leafward/core';
import { type KubeObject, keyOf } from '@leafward/model';
import type { RecordCause } from '@leafward/model/api';
import type { Holds } from '../marks/holds.ts';
import type { Observer } from '../observe/observer.ts';
import { decideCascade, isLeftToDelete } from './decide.ts';

/** Why something that is being deleted takes this object with it, if it does. */
export type Rule = (object: KubeObject) => RecordCause | undefined;

/** Deletes what a rule dooms, as soon as nothing holds it. What a composite owns is left to the composite. */
export class Cascade {
  readonly #rules: Rule[] = [];
  readonly #queue: KeyQueue;

  constructor(runtime: Runtime, observer: Observer, holds: Holds) {
    const triggerDoomed = triggerKeys(({ object, deleted }: Change) =>
      !deleted && this.#doomOf(object) ? [keyOf(object)] : [],
    );
    this.#queue = startController(runtime, {
      name: 'cascade',
      triggers: [observer.changes$.pipe(triggerDoomed)],
      observe: async (key, turn) => {
        await turn.releaseWorkerWhile(observer.settled());
        const object = observer.get(key);
        const isHoldOnTheWay = holds.isWanted(key, 'inUse', 'protected', 'beneath');
        const cause = object && this.#doomOf(object);
        return object && { object, cause, isDoomed: !!cause, isHoldOnTheWay };
      },
      decide: (observed) => decideCascade(observed),
      act: async (step, { object, cause }) =>
        step === 'delete' && cause && deleteOnRecord(runtime, object, cause),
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

  #doomOf(object: KubeObject): RecordCause | undefined {
    return isLeftToDelete(object) ? this.#rules.map((rule) => rule(object)).find(Boolean) : undefined;
  }
}
