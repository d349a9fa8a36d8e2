import { type Client, listWatch, named } from '@leafward/core';
import { conditionOf, type KubeObject, keyOf, type ObjectRef, refKey, UserError } from '@leafward/model';
import { indexBy } from '@leafward/teardown';
import { lastValueFrom, map, takeUntil, takeWhile, timer } from 'rxjs';

/** An object that a command waits for. Each function is given what has its name, if anything does. */
export type Awaited = Readonly<{
  ref: ObjectRef;
  isOver(live: KubeObject | undefined): boolean;
  /** Called once it is over, or the time is up. Prints a success, or gives the failure. */
  conclude(live: KubeObject | undefined): string | undefined;
}>;

export const troubleOf = (live: KubeObject | undefined): string | undefined =>
  conditionOf(live, 'Synced')?.message ?? conditionOf(live, 'Ready')?.message;

/** A watch takes a connection. With more objects than this, listing their whole kind is the lesser cost. */
const MAX_WATCHES_PER_KIND = 16;

/** Follows objects of one kind and namespace with one watch. Gives their failures. */
async function follow(client: Client, group: readonly Awaited[], timeoutMs: number): Promise<string[]> {
  const ref = group[0]?.ref;
  if (!ref) return [];
  const pending = new Map(group.map((awaited) => [refKey(awaited.ref), awaited]));
  const latest = new Map<string, KubeObject | undefined>();
  const failures = new Map<Awaited, string | undefined>();

  function see(key: string, live: KubeObject | undefined): void {
    const awaited = pending.get(key);
    if (!awaited) return;
    latest.set(key, live);
    if (!awaited.isOver(live)) return;
    pending.delete(key);
    failures.set(awaited, awaited.conclude(live));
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
  if (latest.size === 0) return [`the cluster did not list ${ref.kind} in time`];
  for (const [key, awaited] of pending) failures.set(awaited, awaited.conclude(latest.get(key)));
  return group.flatMap((awaited) => failures.get(awaited) ?? []);
}

/** Waits for all of them, and then throws their failures together. */
export async function awaitOutcomes(
  client: Client,
  all: readonly Awaited[],
  timeoutMs: number,
): Promise<void> {
  const byKind = indexBy(all, ({ ref }) => refKey({ ...ref, name: '' }));
  const groups = [...byKind.values()].flatMap((group) =>
    group.length > MAX_WATCHES_PER_KIND ? [group] : group.map((awaited) => [awaited]),
  );
  const failures = (await Promise.all(groups.map((group) => follow(client, group, timeoutMs)))).flat();
  if (failures.length > 0) throw new UserError(failures.join('\n'));
}
