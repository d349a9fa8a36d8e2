import { labelOf, ownersOf } from '@leafward/model';
import { compositionNameOf } from '@leafward/model/api';
import type { Indexer } from './store.ts';

export const byOwnerUid: Indexer = (object) => ownersOf(object).map(({ uid }) => uid);

export const byLabel =
  (key: string): Indexer =>
  (object) => {
    const value = labelOf(object, key);
    return value === undefined ? [] : [value];
  };

export const byCompositionName: Indexer = (revision) => [compositionNameOf(revision) ?? []].flat();
