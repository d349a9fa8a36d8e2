import { ANNOTATION } from '@leafward/model';
import { stringify } from 'yaml';
import { held } from '../holds/support.ts';
import { expect, test } from '../rig/index.ts';

function plan(rig, manifests, ...flags) {
  const input = manifests.map((manifest) => stringify(manifest)).join('---\n');
  return rig.leafward(['plan', 'delete', '-f', '-', '-n', rig.namespace, ...flags], { input });
}

test('plan delete -f plans its objects together, and says what then happens', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const guarded = api.claim('guarded', {}, { annotations: { [ANNOTATION.protected]: 'true' } });
  const claims = [api.claim('a'), api.claim('b')];
  const provisioned = await Promise.all([...claims, guarded].map((claim) => rig.provision(claim)));

  const checked = await plan(rig, [...claims, guarded, api.claim('absent')], '-ojson', '--fail-on=destroy');
  expect([checked.exitCode, checked.stderr]).toEqual([3, 'leafward: --fail-on destroy: 2 destroyed']);
  expect(JSON.parse(checked.stdout)).toMatchObject({
    summary: { destroyed: 2, removed: 4, refused: 1 },
    groups: [{ count: 2 }],
    objects: [{ outcome: 'refused', object: { name: 'guarded' } }],
    warnings: [`App ${rig.namespace}/absent was not found`],
    incomplete: [],
  });
  expect(rig.audit.events().filter(({ verb }) => verb === 'delete')).toEqual([]);

  // Alone, the XRD is refused. With all of its claims it goes, and its Composition leaves nobody behind.
  await rig.patch(guarded, { metadata: { annotations: { [ANNOTATION.protected]: 'false' } } });
  await held(rig, api.xrd);
  const platform = [rig.xrd(), rig.composition()];
  expect((await plan(rig, platform)).stdout).toMatch(
    /refused +CompositeResourceDefinition.*\n.*\/a, .*\/b, .*: uses it\n/,
  );
  await rig.eventually(async () => {
    const { stdout } = await plan(rig, [...platform, ...claims, guarded], '-ojson');
    const { summary, warnings } = JSON.parse(stdout);
    expect(summary).toEqual({ destroyed: 3, removed: expect.any(Number) });
    expect(warnings).toEqual([expect.stringContaining('is refused until the others are gone')]);
  });

  for (const claim of claims) await rig.delete(claim);
  await rig.gone(...provisioned.slice(0, 2).map(({ composite }) => composite));
  expect(cloud.destroyed).toEqual(['db', 'db']);
});

test('plan delete refuses bad input, and no check passes on what it could not read', async ({ rig }) => {
  const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: rig.namespace } };
  const api = await rig.api({ resources: { settings } });
  await rig.ready(await rig.apply(api.claim('shop')));
  expect((await rig.leafward('plan delete')).exitCode).toBe(2);
  expect((await plan(rig, [])).stderr).toContain('holds no objects');
  expect((await plan(rig, [api.claim('shop', {}, { namespace: 'other' })])).stderr).toMatch(
    /:\d+: metadata.namespace: is other, but --namespace says/,
  );
  expect((await plan(rig, [{ ...api.claim('shop'), kind: 'Ap' }])).stdout).toContain(
    'does not serve kind Ap',
  );
  const blind = await plan(await rig.user(), [api.claim('shop')], '-omarkdown', '--fail-on=destroy');
  expect([blind.exitCode, blind.stderr]).toEqual([3, 'leafward: --fail-on: the plan is incomplete']);
  expect(blind.stdout).toContain('you may not read all that lies beneath');
});
