const NONE: ReadonlySet<never> = new Set();

/** Sets by key, with no entry for an empty one. Most keys of an index have one value, which needs no Set. */
export class SetMap<Key, Value> {
  readonly #single = new Map<Key, Value>();
  readonly #sets = new Map<Key, Set<Value>>();

  get(key: Key): ReadonlySet<Value> {
    const only = this.#single.get(key);
    return only === undefined ? (this.#sets.get(key) ?? NONE) : new Set([only]);
  }

  add(key: Key, value: Value): void {
    const only = this.#single.get(key);
    if (only === value || this.#sets.get(key)?.add(value)) return;
    if (only === undefined) return void this.#single.set(key, value);
    this.#single.delete(key);
    this.#sets.set(key, new Set([only, value]));
  }

  delete(key: Key, value: Value): void {
    if (this.#single.get(key) === value) this.#single.delete(key);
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
    this.#single.delete(key);
    this.#sets.delete(key);
    return values;
  }
}
