const NONE: ReadonlySet<never> = new Set();

/** Sets by key, with no entry for an empty one. */
export class SetMap<Key, Value> {
  readonly #sets = new Map<Key, Set<Value>>();

  get(key: Key): ReadonlySet<Value> {
    return this.#sets.get(key) ?? NONE;
  }

  add(key: Key, value: Value): void {
    this.#sets.set(key, (this.#sets.get(key) ?? new Set()).add(value));
  }

  delete(key: Key, value: Value): void {
    const values = this.#sets.get(key);
    values?.delete(value);
    if (values?.size === 0) this.#sets.delete(key);
  }

  toggle(key: Key, value: Value, isMember: boolean): void {
    if (isMember) this.add(key, value);
    else this.delete(key, value);
  }

  take(key: Key): ReadonlySet<Value> {
    const values = this.get(key);
    this.#sets.delete(key);
    return values;
  }
}
