import { type Client, listWatch, named } from '@leafward/core';
import { conditionOf, type KubeObject, keyOf, type ObjectRef, refKey } from '@leafward/model';
import { indexBy } from '@leafward/teardown';
import { lastValueFrom, map, takeUntil, takeWhile, timer } from 'rxjs';

/** What became of one object. `message` names it. */
export type UndoOutcome = Readonly<{ succeeded: boolean; message: string }>;

export const success = (message: string): UndoOutcome => ({ succeeded: true, message });
export const failure = (message: string): UndoOutcome => ({ succeeded: false, message });

/** An object that a command waits for. Each function is given what has its name, if anything does. */
export type Awaited = Readonly<{
  ref: ObjectRef;
  isOver(live: KubeObject | undefined): boolean;
  /** Called with the last that was seen, once it is over or the time is up. */
  outcomeOf(live: KubeObject | undefined): UndoOutcome;
}>;

export const troubleOf = (live: KubeObject | undefined): string | undefined =>
  conditionOf(live, 'Synced')?.message ?? conditionOf(live, 'Ready')?.message;

/** A watch takes a connection. With more objects than this, listing their whole kind is the lesser cost. */
const MAX_WATCHES_PER_KIND = 16;

/** Follows objects of one kind and namespace with one watch. */
async function follow(client: Client, group: readonly Awaited[], timeoutMs: number): Promise<UndoOutcome[]> {
  const ref = group[0]?.ref;
  if (!ref) return [];
  const pending = new Map(group.map((awaited) => [refKey(awaited.ref), awaited]));
  const latest = new Map<string, KubeObject | undefined>();

  function see(key: string, live: KubeObject | undefined): void {
    const awaited = pending.get(key);
    if (!awaited) return;
    latest.set(key, live);
    if (awaited.isOver(live)) pending.delete(key);
  }

  const selector =
    group.length === 1 ? named(ref.name, ref.namespace).selector : { namespace: ref.namespace };
  const events$ = listWatch(client, ref, selector).pipe(
    map((event) => {
      if (event.type === 'LIST_FAILED') throw event.error;
      if (event.type === 'LISTED') {
        const listed = new Map(event.objects.map((object) => [keyOf(object), object]));
        for (const key of pending.keys()) see(key, listed.get(key));
      } else if ('object' in event && event.type !== 'BOOKMARK') {
        see(keyOf(event.object), event.type === 'DELETED' ? undefined : event.object);
      }
    }),
    takeWhile(() => pending.size > 0),
    takeUntil(timer(timeoutMs)),
  );
  await lastValueFrom(events$, { defaultValue: undefined });
  if (latest.size === 0) return [failure(`the cluster did not list ${ref.kind} in time`)];
  return group.map((awaited) => awaited.outcomeOf(latest.get(refKey(awaited.ref))));
}

export async function awaitOutcomes(
  client: Client,
  all: readonly Awaited[],
  timeoutMs: number,
): Promise<UndoOutcome[]> {
  const byKind = indexBy(all, ({ ref }) => refKey({ ...ref, name: '' }));
  const groups = [...byKind.values()].flatMap((group) =>
    group.length > MAX_WATCHES_PER_KIND ? [group] : group.map((awaited) => [awaited]),
  );
  return (await Promise.all(groups.map((group) => follow(client, group, timeoutMs)))).flat();
}
