import { ApiError } from '@leafward/core';
import { applyMergePatch } from '@leafward/model';
import { expect, test } from 'vitest';
import { wayToApply } from '../files/kubectl.ts';
import { DryRuns } from './dry-runs.ts';
import { MAX_VALUES } from './likeness.ts';
import { applied, fieldSetOf } from './local.ts';

const thing = (name, spec, namespace = 'a') => ({
  apiVersion: 'example.org/v1',
  kind: 'Thing',
  metadata: { name, namespace },
  spec,
});

/** Resizes a fleet on a server that adds a default, and refuses a large size to the free tier and in namespace `tight`. */
async function resize(fleet, runsEach = false) {
  let sent = 0;
  const client = {
    async dryRun({ name, namespace }, { body }) {
      sent++;
      const result = applyMergePatch(
        fleet.find(({ metadata }) => metadata.name === name),
        body,
      );
      if (result.spec.tier === 'free' || namespace === 'tight')
        throw new ApiError(403, { message: `"${name}" is too large` });
      return applyMergePatch(result, { spec: { class: 'db' } });
    },
  };
  const dryRuns = new DryRuns(client, { managersOf: () => [] }, runsEach);
  const verdicts = await Promise.all(
    fleet.map((stored) => {
      const { name } = stored.metadata;
      const manifest = applyMergePatch(stored, { spec: { size: 9, hosts: [`${name}.internal`] } });
      return dryRuns.judge({
        manifest,
        stored,
        request: { type: 'apply', body: manifest, fieldManager: 'x' },
        names: [name],
      });
    }),
  );
  return { sent, verdicts };
}

const fleetOf = (count) =>
  Array.from({ length: count }, (_, i) => thing(`app${i}`, { size: 1, tier: 'paid' }));

test('equal writes share a dry run, and each gets its own names back', async () => {
  const { sent, verdicts } = await resize(fleetOf(200));
  expect(sent).toBe(MAX_VALUES + 1);
  expect(verdicts[150].content).toEqual(
    thing('app150', { size: 9, tier: 'paid', hosts: ['app150.internal'], class: 'db' }),
  );
  expect((await resize(fleetOf(200), true)).sent).toBe(200);
});

test('a write whose object differs in another field, or in its namespace, gets its own verdict', async () => {
  const free = { size: 1, tier: 'free' };
  const odd = [thing('x', free), thing('y', free), thing('z', { size: 1, tier: 'paid' }, 'tight')];
  const { verdicts } = await resize([...fleetOf(50), ...odd]);
  expect(verdicts.flatMap(({ cause }) => cause ?? [])).toEqual([
    '"x" is too large',
    '"y" is too large',
    '"z" is too large',
  ]);
});

test.each([
  ['drops what the writer owned', { a: 1, b: 2 }, { a: 3 }, { a: 0, b: 0 }, { a: 3 }],
  ["keeps others' fields", { m: { a: 1, b: 2 } }, {}, { m: { a: 0 } }, { m: { b: 2 } }],
  [
    'keeps the defaults in a list that is as wanted',
    { l: [{ a: 1, d: 2 }] },
    { l: [{ a: 1 }] },
    {},
    { l: [{ a: 1, d: 2 }] },
  ],
  ['takes null for a removal', { a: 1 }, { a: null }, {}, {}],
])('without a server, a write %s', (_, live, wanted, owned, want) => {
  expect(applied(live, wanted, fieldSetOf(owned))).toEqual(want);
});

test('a file is applied in the way that it last was', () => {
  const manifest = thing('shop', { size: 2 });
  const earlier = {
    ...thing('shop', { size: 1, zone: 'a' }),
    metadata: { name: 'shop', labels: { team: 'x' } },
  };
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(earlier) };
  expect(wayToApply(manifest, { metadata: { annotations } }, []).how.patch).toMatchObject({
    metadata: { labels: { team: null } },
    spec: { size: 2, zone: null },
  });
  const managers = [{ manager: 'argocd-controller', operation: 'Apply' }];
  expect(wayToApply(manifest, manifest, managers)).toEqual({ how: 'apply', manager: 'argocd-controller' });
});
