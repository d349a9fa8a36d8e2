import { controllerOf, type KubeObject, keyOf, refKey } from '@leafward/model';
import { filter, type MonoTypeOperatorFunction, Observable, type OperatorFunction } from 'rxjs';
import type { Cache, Change } from '../cache/cache.ts';
import type { Priority } from './queue.ts';

/** A key to reconcile, or the error that kept one change from being turned into keys. */
export type Trigger = Readonly<{ key: string; priority: Priority } | { error: unknown }>;

type PriorityRule<T> = Priority | ((value: T) => Priority);

/** Reconciles the keys that each value concerns. A value that makes `keysOf` throw does not end the stream. */
export const triggerKeys =
  <T>(
    keysOf: (value: T) => Iterable<string>,
    rule: PriorityRule<T> = 'urgent',
  ): OperatorFunction<T, Trigger> =>
  (values$) =>
    new Observable((subscriber) =>
      values$.subscribe({
        next(value) {
          try {
            const priority = typeof rule === 'string' ? rule : rule(value);
            for (const key of keysOf(value)) subscriber.next({ key, priority });
          } catch (error) {
            subscriber.next({ error });
          }
        },
        error: (error) => subscriber.error(error),
        complete: () => subscriber.complete(),
      }),
    );

/** Reconciles the object that changed. */
export const triggerSelf = (rule?: PriorityRule<Change>) =>
  triggerKeys(({ object }: Change) => [keyOf(object)], rule);

/** Reconciles what the object refers to, and what it referred to before the change. */
export const triggerRelated = (
  keysOf: (object: KubeObject) => readonly string[],
  rule?: PriorityRule<Change>,
) =>
  triggerKeys(
    ({ object, previous }: Change) => [...keysOf(object), ...(previous ? keysOf(previous) : [])],
    rule,
  );

/** Reconciles the object's controller, which must be cluster-scoped. */
export const triggerOwner = (rule?: PriorityRule<Change>) =>
  triggerRelated((object) => {
    const owner = controllerOf(object);
    return owner ? [refKey(owner)] : [];
  }, rule);

/** Reconciles everything in a cache, behind other work. One that is not synced yet will report each object. */
export const triggerAll = (cache: Cache) =>
  triggerKeys<unknown>(() => (cache.isSynced ? cache.list().map(keyOf) : []), 'background');

/** Leaves out the objects that were there at the start, for a kind whose owners are reconciled then anyway. */
export const skipInitial = (): MonoTypeOperatorFunction<Change> => filter(({ initial }) => !initial);
