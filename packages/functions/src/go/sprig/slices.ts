import { once } from '@leafward/model';
import { spendOnItems } from '../template/budget.ts';
import { List } from '../template/values.ts';

// In Go a slice shares its items with the list that it was cut from. That shows once one of them is changed in place.

/** The whole list and all its slices, each with the index where it starts. */
const families = new WeakMap<List, Map<List, number>>();

export function sliceOf(list: List, start: number, end: number): List {
  const slice = new List(list.items.slice(start, end), list.itemType);
  const family = once(families, list, () => new Map([[list, 0]]));
  families.set(slice, family.set(slice, (family.get(list) ?? 0) + start));
  return slice;
}

/** Shows a change that was made in place to every list that shares those items. */
export function shareChange(changed: List): void {
  const family = families.get(changed);
  const offset = family?.get(changed) ?? 0;
  for (const [{ items }, start] of family ?? []) {
    spendOnItems(items.length + 1);
    for (const [index, item] of items.entries()) items[index] = changed.items[start + index - offset] ?? item;
  }
}
