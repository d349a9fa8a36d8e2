import { Mutex } from 'async-mutex';

/** A mutex for each key. An idle key costs nothing. */
export class KeyedLock {
  readonly #mutexes = new Map<string, Mutex>();

  run<T>(key: string, work: () => Promise<T>): Promise<T> {
    const mutex = this.#mutexes.get(key) ?? new Mutex();
    this.#mutexes.set(key, mutex);
    return mutex.runExclusive(work).finally(() => {
      if (this.#mutexes.get(key)?.isLocked() === false) this.#mutexes.delete(key);
    });
  }
}
