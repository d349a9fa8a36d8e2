import { SetMap } from '@leafward/core';

/** Which composites looked at what, so that a change wakes exactly those that it concerns. */
export class Interests {
  readonly #keysByTopic = new SetMap<string, string>();
  readonly #topicsByKey = new SetMap<string, string>();

  /** Starts a reconcile's record. Nothing is missed in between: it notes each topic before it looks. */
  reset(key: string): void {
    for (const topic of this.#topicsByKey.take(key)) this.#keysByTopic.delete(topic, key);
  }

  note(key: string, topic: string): void {
    this.#topicsByKey.add(key, topic);
    this.#keysByTopic.add(topic, key);
  }

  keysFor(topic: string): Iterable<string> {
    return this.#keysByTopic.get(topic);
  }
}
