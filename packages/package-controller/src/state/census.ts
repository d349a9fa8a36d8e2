import { hasCode, listWatch, type Runtime, type WatchEvent } from '@leafward/core';
import { describe, isConditionTrue, isDeleting, isProtected, type KubeObject } from '@leafward/model';
import { BehaviorSubject, filter, firstValueFrom, Subject, type Subscription } from 'rxjs';
import { storedKindOf } from './definitions.ts';

/** What is known of one kind's instances. */
export type Tally = Readonly<{
  crd: KubeObject;
  /** Undefined while they cannot be listed. */
  hasInstances?: boolean;
  protectedInstance?: string;
}>;

/** Follows one kind, and keeps of each instance only whether it is protected. */
class Count {
  readonly #uids = new Set<string>();
  readonly #protected = new Map<string, string>();
  readonly #state$ = new BehaviorSubject<'syncing' | 'synced' | 'forbidden' | 'failed'>('syncing');
  readonly subscription: Subscription;

  constructor(runtime: Runtime, crd: KubeObject, onChange: (isNews: boolean) => void) {
    const summary = () => JSON.stringify(this.facts);
    const events$ = listWatch(runtime.client, storedKindOf(crd), { metadataOnly: true });
    this.subscription = events$
      .pipe(filter(({ type }) => !['LISTING', 'BOOKMARK', 'WATCH_FAILED'].includes(type)))
      .subscribe((event) => {
        const before = summary();
        this.#take(event);
        onChange(summary() !== before);
      });
    this.subscription.add(() => this.#state$.next('failed'));
  }

  get facts(): Omit<Tally, 'crd'> {
    const [protectedInstance] = this.#protected.values();
    return this.#state$.value === 'synced' ? { hasInstances: this.#uids.size > 0, protectedInstance } : {};
  }

  settled() {
    return firstValueFrom(this.#state$.pipe(filter((state) => state !== 'syncing')));
  }

  #take(event: WatchEvent): void {
    if ('error' in event) this.#state$.next(hasCode(event.error, 403) ? 'forbidden' : 'failed');
    else if ('object' in event) this.#note(event.object, event.type !== 'DELETED');
    else if (event.type === 'LISTED') {
      this.#uids.clear();
      this.#protected.clear();
      for (const object of event.objects) this.#note(object, true);
      this.#state$.next('synced');
    }
  }

  #note(object: KubeObject, exists: boolean): void {
    const { uid } = object.metadata;
    if (exists) this.#uids.add(uid);
    else this.#uids.delete(uid);
    if (exists && isProtected(object)) this.#protected.set(uid, describe(object));
    else this.#protected.delete(uid);
  }
}

export const mayHaveInstances = (crd: KubeObject): boolean => isConditionTrue(crd, 'Established');

/** Watches the instances of each package's kinds. */
export class Census {
  /** `isNews` says that a tally of the package has changed, and not only one of its instances. */
  readonly changes$ = new Subject<Readonly<{ key: string; isNews: boolean }>>();
  /** By the key of a package, and then by the UID of a CRD. */
  readonly #counts = new Map<string, Map<string, Count>>();

  constructor(private readonly runtime: Runtime) {
    runtime.onStop(() => Promise.all([...this.#counts.keys()].map((key) => this.follow(key, []))));
  }

  /** Follows these kinds from now on, and no others. Resolves once each has been listed, or has failed to be. */
  async follow(key: string, crds: readonly KubeObject[]): Promise<void> {
    const served = new Map(
      crds.filter((crd) => mayHaveInstances(crd) && !isDeleting(crd)).map((crd) => [crd.metadata.uid, crd]),
    );
    const counts = this.#counts.get(key) ?? new Map<string, Count>();
    for (const [uid, count] of counts) {
      if (served.has(uid)) continue;
      count.subscription.unsubscribe();
      counts.delete(uid);
    }
    if (served.size > 0) this.#counts.set(key, counts);
    else this.#counts.delete(key);

    const start = (crd: KubeObject) => {
      const count =
        counts.get(crd.metadata.uid) ??
        new Count(this.runtime, crd, (isNews) => this.changes$.next({ key, isNews }));
      counts.set(crd.metadata.uid, count);
      return count.settled();
    };
    // The rights on a provider's kinds all arrive at once, and until then each watch would keep asking.
    const [first] = served.values();
    if (first && (await start(first)) !== 'forbidden') await Promise.all([...served.values()].map(start));
  }

  talliesOf(key: string, crds: readonly KubeObject[]): Tally[] {
    return crds
      .filter(mayHaveInstances)
      .map((crd) => ({ crd, ...this.#counts.get(key)?.get(crd.metadata.uid)?.facts }));
  }
}
