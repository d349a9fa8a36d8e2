import pMap from 'p-map';

/** Does this for every item, with as many requests under way as a command may have. */
export const each = <Item, Result>(items: Iterable<Item>, act: (item: Item) => Promise<Result>) =>
  pMap(items, act, { concurrency: 16 });
