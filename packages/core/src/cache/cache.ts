import { compareVersions, type KubeObject, sameJson } from '@leafward/model';
import QuickLru from 'quick-lru';
import { BehaviorSubject, concat, defer, filter, firstValueFrom, type Observable, Subject } from 'rxjs';
import type { Listing, Written } from '../client/client.ts';
import type { WatchEvent } from './list-watch.ts';
import { Sharing } from './sharing.ts';
import { type Indexer, Store, slotOf } from './store.ts';

export type Change = Readonly<{
  /** For a deletion, the object as it last was. */
  object: KubeObject;
  /** Never a namesake: an object that takes another's place is announced as a deletion and a creation. */
  previous?: KubeObject;
  deleted: boolean;
  /** The object was already there when the subscriber started to look. */
  initial: boolean;
  /** For a deletion that no event told of: it happened some time after this, and the object may have changed first. */
  missedAfter?: number;
}>;

type State = 'syncing' | 'synced' | Readonly<{ error: unknown }>;

const versionOf = (object: KubeObject) => object.metadata.resourceVersion;

/** The objects of one watch. It shows Leafward's own writes at once, and never answers before it is synced. */
export class Cache {
  readonly #store = new Store();
  readonly #sharing = new Sharing();
  readonly #changes$ = new Subject<Change>();
  readonly #state$ = new BehaviorSubject<State>('syncing');
  /** UIDs by slot of objects that were seen to go. */
  readonly #gone = new QuickLru<string, string>({ maxSize: 5_000 });
  /** Writes made while a list is under way, which that list may not show. */
  #writtenDuringList?: Written[];
  #watched?: string;
  #listingSince = 0;
  #lastHeardAt = 0;
  #listed = false;

  /** Every object that is there, then every change. */
  readonly changes$: Observable<Change> = defer(() =>
    concat(
      [...this.#store.objects.values()].map((object) => ({ object, deleted: false, initial: true })),
      this.#changes$,
    ),
  );

  /** `matches` mirrors the watch's selector. Without one, the cache holds the whole kind. */
  constructor(private readonly matches?: (object: KubeObject) => boolean) {}

  get isSynced(): boolean {
    return this.#state$.value === 'synced';
  }

  get hasFailed(): boolean {
    return typeof this.#state$.value === 'object';
  }

  /** Rejects while the kind cannot be listed. The watch keeps trying. */
  async synced(): Promise<this> {
    if (this.isSynced) return this;
    const state = await firstValueFrom(this.#state$.pipe(filter((state) => state !== 'syncing')));
    if (typeof state === 'object') throw state.error;
    return this;
  }

  get(name: string, namespace?: string): KubeObject | undefined {
    return this.#synced().objects.get(slotOf({ name, namespace }));
  }

  list(): KubeObject[] {
    return [...this.#synced().objects.values()];
  }

  get size(): number {
    return this.#synced().objects.size;
  }

  find(indexer: Indexer, value: string): KubeObject[] {
    return this.#synced().find(indexer, value);
  }

  /** Absence from a cache proves nothing. This does: the last object of that name was seen to be deleted. */
  sawDeleted(name: string, namespace?: string): boolean {
    return this.#gone.has(slotOf({ name, namespace }));
  }

  /** Before a create whose answer may get lost: an earlier namesake's deletion says nothing about it. */
  expect(name: string, namespace?: string): void {
    this.#gone.delete(slotOf({ name, namespace }));
  }

  onEvent(event: WatchEvent): void {
    switch (event.type) {
      case 'LISTING':
        this.#writtenDuringList = [];
        this.#listingSince = Date.now();
        return;
      case 'LISTED':
        this.#replace(event);
        this.#lastHeardAt = this.#listingSince;
        return;
      case 'LIST_FAILED':
        this.#writtenDuringList = undefined;
        this.#state$.next({ error: event.error });
        return;
      case 'WATCH_FAILED':
      case 'CAUGHT_UP':
        return;
      default:
        this.#watched = versionOf(event.object);
        if (event.type === 'DELETED') this.#remove(event.object, this.matches?.(event.object) ?? true);
        else if (event.type !== 'BOOKMARK') this.#update(event.object);
        this.#lastHeardAt = Date.now();
    }
  }

  onWritten(written: Written): void {
    const { object, gone } = written;
    this.#writtenDuringList?.push(written);
    if (!this.#listed || this.matches?.(object) === false) return;
    if (gone) this.#remove(object, true);
    // If the watch is already past this write, it may also be past the object's deletion. Where versions have
    // no order, only the watch can tell.
    else if (compareVersions(versionOf(object), this.#watched) > 0) this.#update(object);
  }

  close(): void {
    this.#state$.next({ error: new Error('the watch was stopped') });
    this.#changes$.complete();
  }

  #synced(): Store {
    if (!this.#listed) throw new Error('a cache was read before it was synced');
    return this.#store;
  }

  #missedDeletionOf(object: KubeObject): Change {
    return { object, previous: object, deleted: true, initial: false, missedAfter: this.#lastHeardAt };
  }

  /** A new list, or the answer to a create, can show a namesake before any event has told of the deletion. */
  #changesOf(object: KubeObject, previous: KubeObject | undefined, initial: boolean): Change[] {
    return previous && previous.metadata.uid !== object.metadata.uid
      ? [this.#missedDeletionOf(previous), { object, deleted: false, initial }]
      : [{ object, previous, deleted: false, initial }];
  }

  #update(object: KubeObject): void {
    const slot = slotOf(object.metadata);
    const previous = this.#store.objects.get(slot);
    if (previous && compareVersions(versionOf(previous), versionOf(object)) >= 0) return;
    if (this.#gone.peek(slot) === object.metadata.uid) return;
    this.#gone.delete(slot);
    this.#sharing.share(object, previous);
    this.#store.put(slot, object);
    for (const change of this.#changesOf(object, previous, false)) this.#changes$.next(change);
  }

  #remove(object: KubeObject, deleted: boolean): void {
    const slot = slotOf(object.metadata);
    const previous = this.#store.objects.get(slot);
    if (previous?.metadata.uid !== object.metadata.uid) return;
    // A filtered watch also reports an object that merely stopped matching, with its old labels.
    const certain =
      deleted && (!this.matches || compareVersions(versionOf(object), versionOf(previous)) === 0);
    if (certain) this.#gone.set(slot, object.metadata.uid);
    this.#store.put(slot, undefined);
    this.#changes$.next({ object, previous, deleted: true, initial: false });
  }

  #replace({ objects, resourceVersion }: Listing): void {
    const initial = !this.#listed;
    const stale = new Map(this.#store.objects);
    const changes: Change[] = [];
    this.#gone.clear();
    for (const object of objects) {
      const slot = slotOf(object.metadata);
      const previous = stale.get(slot);
      stale.delete(slot);
      // A new schema can change how an object reads, and leave its version as it was.
      if (sameJson(previous, object)) continue;
      this.#store.put(slot, object);
      changes.push(...this.#changesOf(object, previous, initial));
    }
    for (const [slot, object] of stale) {
      this.#store.put(slot, undefined);
      changes.push(this.#missedDeletionOf(object));
    }
    this.#watched = resourceVersion;
    this.#listed = true;
    this.#state$.next('synced');
    for (const change of changes) this.#changes$.next(change);
    const written = this.#writtenDuringList ?? [];
    this.#writtenDuringList = undefined;
    for (const write of written) this.onWritten(write);
  }
}
