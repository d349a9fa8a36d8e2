import { expect, test } from 'vitest';
import { decideSecret } from './connection-secret.ts';

const metadata = { name: 'shop', namespace: 'secrets' };
const composite = { metadata: { name: 'shop' }, spec: { writeConnectionSecretToRef: metadata } };

test.each([
  { rule: 'may wait while it would be empty', want: true },
  { rule: 'is written with its first detail', details: { port: Buffer.from('5432') }, want: undefined },
  { rule: 'is there when the resources are ready', isReady: true, want: undefined },
  { rule: 'is there when a function says that all is ready', override: true, want: undefined },
  { rule: 'is tried again at once after a failure', synced: 'False', want: undefined },
  { rule: 'is kept up once it exists', object: { metadata }, want: undefined },
])('a connection Secret $rule', ({ details = {}, isReady = false, override, object, synced, want }) => {
  const observed = {
    composite: { ...composite, status: { conditions: [{ type: 'Synced', status: synced ?? 'True' }] } },
    root: composite,
    definition: { spec: { scope: 'LegacyCluster' } },
    terminatingNamespaces: new Set(),
    secret: { object, details: {}, othersKeys: [] },
    composed: {
      ready: override,
      resources: new Map([['db', { ready: isReady }]]),
      skipped: new Map(),
      connectionDetails: details,
      awaitedDetails: [],
    },
  };
  const { step } = decideSecret(observed, composite);
  expect([step.action, step.isProgress]).toEqual(['publish', want]);
});
