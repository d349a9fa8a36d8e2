import { LABEL } from '@leafward/model';
import { releasedKindIn } from '@leafward/model/api';
import { Registry } from 'prom-client';
import { EMPTY } from 'rxjs';
import { expect, test } from 'vitest';
import { blockedDeletions, measureObjects } from './object-metrics.ts';

const at = (seconds) => new Date(seconds * 1000).toISOString();
const object = (uid, deleted, ...blockers) => ({
  metadata: { uid, deletionTimestamp: deleted && at(deleted) },
  status: { blockers: blockers.map(([reason, since]) => ({ reason, since: at(since) })) },
});

test('a deletion is as old as its longest wait for each reason, and no older than its request', () => {
  const objects = [
    object('living', undefined, ['NotReady', 1]),
    object('a', 100, ['Deleting', 900], ['Deleting', 700], ['Paused', 5]),
    object('b', 200, ['InUse', 200]),
  ];
  const found = blockedDeletions(objects, 1000_000);
  expect(found.map(({ object, reason, seconds }) => `${object.metadata.uid} ${reason} ${seconds}`)).toEqual([
    'a Paused 900',
    'b InUse 800',
    'a Deleting 300',
  ]);
});

test('a ReleasedComposite counts once, under the kind of its composite, where that is served', async () => {
  const apiVersion = 'example.org/v1';
  const metadataOf = (uid) => ({ uid, name: uid, labels: { [LABEL.released]: 'true' } });
  const released = (uid, kind) => ({
    ...releasedKindIn(undefined),
    metadata: metadataOf(uid),
    spec: { composite: { apiVersion, kind, name: uid } },
  });
  const claimless = { apiVersion, kind: 'Store', metadata: metadataOf('a') };
  const cache = { list: () => [claimless, released('b', 'Store'), released('c', 'OtherShards')] };
  const apis = { find: (groupKind) => groupKind === 'Store.example.org', started$: EMPTY };
  const registry = new Registry();
  measureObjects(registry, { caches: { synced: () => [cache, cache] } }, apis);
  const { values } = await registry.getSingleMetric('leafward_released_composites').get();
  expect(values).toEqual([{ labels: { kind: 'Store.example.org' }, value: 2 }]);
});
