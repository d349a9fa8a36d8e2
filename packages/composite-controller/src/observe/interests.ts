/** Which composites looked at what, so that a change wakes exactly those that it concerns. */
export class Interests {
  readonly #keysByTopic = new Map<string, Set<string>>();
  readonly #topicsByKey = new Map<string, Set<string>>();

  /** Starts a reconcile's record. Nothing is missed in between: it notes each topic before it looks. */
  reset(key: string): void {
    for (const topic of this.#topicsByKey.get(key) ?? []) {
      const keys = this.#keysByTopic.get(topic);
      keys?.delete(key);
      if (keys?.size === 0) this.#keysByTopic.delete(topic);
    }
    this.#topicsByKey.delete(key);
  }

  note(key: string, topic: string): void {
    this.#topicsByKey.set(key, (this.#topicsByKey.get(key) ?? new Set()).add(topic));
    this.#keysByTopic.set(topic, (this.#keysByTopic.get(topic) ?? new Set()).add(key));
  }

  keysFor(topic: string): Iterable<string> {
    return this.#keysByTopic.get(topic) ?? [];
  }
}
