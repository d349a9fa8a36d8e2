import { ANNOTATION, digArray, digString } from '@leafward/model';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { expectOrderedTeardown, platform, SCENARIOS } from '../argocd/scenarios.ts';
import { Rig } from '../rig/rig.ts';
import { test } from './alone.ts';
import { realApp, startArgo } from './argocd.ts';

const HEADER = '# What Argo CD sent. Record it again with: npx pnpm test:interop argocd --update\n';

/** With no waves, Argo CD deletes the XRD, the Composition and the claim in the same instant. */
async function withoutWaves(rig: Rig): Promise<void> {
  const { app, application } = await realApp(rig, ['ServerSideApply=true']);
  const it = await platform(rig, { [ANNOTATION.argocdTree]: 'true' });
  await app.push(it.definitions);
  await app.settled();
  const sync = (size: number) =>
    app.push([...it.definitions, { ...it.claim('shop'), spec: { size } }]).then(app.settled);
  await sync(1);
  await sync(2);
  const tree = await it.treeOf('shop');
  await rig.until(application, (live) =>
    expect(digArray(live, 'status', 'resources').map((it) => digString(it, 'kind'))).toContain('XApp'),
  );

  const compose = (name: string) => rig.patch(it.claim('shop'), { spec: { compositionRef: { name } } });
  await compose('missing');
  await rig.until(application, (live) => digString(live, 'status', 'health', 'status') === 'Degraded');
  await compose(rig.composition().metadata.name);
  await app.settled();

  await rig.collectorKnows(rig.xrd());
  await expectOrderedTeardown(rig, app, it, tree, app.remove);
  await rig.gone(...it.definitions);
}

test('with real Argo CD', { timeout: 900_000 }, async ({ rig: shared }) => {
  await shared.controller();
  await startArgo(shared);
  async function inOwnCorner(title: string, run: (rig: Rig) => Promise<void>): Promise<void> {
    const rig = await Rig.open(shared.state);
    await expect
      .soft(
        run(rig).finally(() => rig.close()),
        title,
      )
      .resolves.toBeUndefined();
  }
  await Promise.all([
    inOwnCorner('without waves', withoutWaves),
    ...SCENARIOS.map(({ name, title, run }) =>
      inOwnCorner(title, async (rig) => {
        const { app, recording } = await realApp(rig);
        await run(rig, app);
        const text = HEADER + stringify(recording(), { lineWidth: 0 });
        await expect(text).toMatchFileSnapshot(`../argocd/requests/${name}.yaml`);
      }),
    ),
  ]);
});
