/** The items under each of their keys. */
export function indexBy<Item>(
  items: Iterable<Item>,
  keysOf: (item: Item) => readonly string[] | string | undefined,
): Map<string, Item[]> {
  const index = new Map<string, Item[]>();
  for (const item of items) {
    const keys = keysOf(item) ?? [];
    for (const key of typeof keys === 'string' ? [keys] : keys) {
      const bucket = index.get(key);
      if (bucket) bucket.push(item);
      else index.set(key, [item]);
    }
  }
  return index;
}

/** Objects are never changed in place, so what is read from one holds for as long as it is in memory. */
export function perObject<Input extends object, Value>(read: (object: Input) => Value) {
  const known = new WeakMap<Input, { value: Value }>();
  return (object: Input): Value => {
    const entry = known.get(object);
    if (entry) return entry.value;
    const value = read(object);
    known.set(object, { value });
    return value;
  };
}

export const sameItems = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i]);
