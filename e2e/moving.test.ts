import { ANNOTATION, CRD, controllerOf, digRecord, LABEL, labelOf } from '@leafward/model';
import { CLAIM_ANCHOR, TWIN_XRD, XRD } from '@leafward/model/api';
import { expect, test } from './rig/index.ts';
import { fingerprint, killedAtEveryStep } from './rig/move.ts';

// Leafward serves both kinds of XRD here, so it also plays Crossplane's part. e2e/interop has the real one.

const ofKind = ({ apiVersion, kind }: typeof XRD, name: string) => ({ apiVersion, kind, name });

test('takeover and handback can be killed at every step, and recreate nothing', async ({ rig }) => {
  const cloud = await rig.provider();
  const annotations = { 'argocd.argoproj.io/tracking-id': 'app', [ANNOTATION.deleteGrace]: '1h' };
  const api = await rig.api({ resources: { db: cloud.thing() }, annotations });
  const { name } = api.xrd.metadata;
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  const crd = await rig.until({ ...CRD, name });
  const objects = [claim, composite, composed.db, crd].flatMap((object) => object ?? []);
  async function unchanged() {
    const live = await Promise.all(objects.map((object) => rig.get(object)));
    expect(fingerprint(live.flatMap((object) => object ?? []))).toEqual(fingerprint(objects));
  }

  expect(await killedAtEveryStep(rig, `takeover ${name}`, unchanged)).toContain(
    '+  apiVersion: apiextensions.leafward.dev/',
  );
  const twin = await rig.condition(ofKind(TWIN_XRD, name), 'Offered');
  expect(twin.spec).toEqual(api.xrd.spec);
  expect(twin.metadata.annotations).toMatchObject({ [ANNOTATION.deleteGrace]: '1h' });
  expect(twin.metadata.annotations).not.toHaveProperty(['argocd.argoproj.io/tracking-id']);
  expect(await rig.get(api.xrd)).toBeUndefined();
  await rig.until(crd, (live) => controllerOf(live)?.uid === twin.metadata.uid);
  await rig.provision(api.claim('blog'));

  expect(await killedAtEveryStep(rig, `handback ${name}`, unchanged)).toContain(
    '+  apiVersion: apiextensions.crossplane.io/',
  );
  expect(await rig.get(twin)).toBeUndefined();
  await rig.delete(api.claim('blog'));
  await rig.gone(api.claim('blog'));
});

test('with both controllers stopped, handback clears the way, and refuses deletes until it ends', async ({
  rig,
}) => {
  const controller = await rig.controller();
  const cloud = await rig.provider();
  await rig.apply(rig.composition({ resources: { db: cloud.thing() } }));
  const twin = await rig.apply({ ...rig.xrd(), apiVersion: TWIN_XRD.apiVersion });
  const { name } = twin.metadata;
  const claim = { apiVersion: rig.apiVersion, kind: 'App', metadata: { name: 'shop' }, spec: {} };
  const { composed } = await rig.provision(claim);
  await controller.stop();

  const unanswered = await rig.leafward(`handback ${name} --yes --timeout 1s`);
  expect([unanswered.exitCode, unanswered.stderr]).toEqual([1, expect.stringContaining('pass --offline')]);
  await rig.eventually(async () => {
    const { stderr } = await rig.leafward(`handback ${name} --yes --offline --timeout 3s`);
    expect(stderr).toContain('Crossplane does not serve it yet');
  });
  expect(await rig.list(CLAIM_ANCHOR)).toEqual([]);
  await rig.until(composed.db as typeof twin, (live) => labelOf(live, LABEL.owned) === undefined);
  await expect(rig.delete(claim)).rejects.toThrow('is moving between Crossplane and Leafward');

  // As Crossplane would.
  const lastTransitionTime = twin.metadata.creationTimestamp;
  const conditions = ['Established', 'Offered'].map((type) => ({
    type,
    status: 'True',
    reason: type,
    lastTransitionTime,
  }));
  await rig.client.jsonPatch(
    await rig.until(ofKind(XRD, name)),
    [{ op: 'add', path: '/status', value: { conditions } }],
    'status',
  );
  expect((await rig.leafward(`handback ${name} --yes --offline`)).exitCode).toBe(0);
  expect(await rig.get(twin)).toBeUndefined();
  expect(await rig.kubectl('get clusterroles,validatingadmissionpolicies -o name')).not.toMatch(
    new RegExp(`/leafward.*${rig.id}`),
  );
});

test('a move that would be undone, or would destroy something, is refused', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing(), cache: cloud.thing() } });
  const { name } = api.xrd.metadata;
  const { composite } = await rig.provision(api.claim('shop'));
  const refusal = async (args: string) => {
    const { exitCode, stderr } = await rig.leafward(args);
    return `${exitCode} ${stderr}`;
  };
  expect(await refusal('takeover')).toMatch(/^2 .*name an XRD/);
  expect(await refusal(`takeover ${name}`)).toMatch(/^1 .*pass --yes/);

  const owner = await rig.apply({
    ...(await rig.crd('ConfigurationRevision')),
    metadata: { name: 'platform' },
  });
  const ownerReferences = [
    { apiVersion: owner.apiVersion, kind: owner.kind, name: 'platform', uid: owner.metadata.uid },
  ];
  await rig.patch(api.xrd, { metadata: { ownerReferences } });
  expect(await refusal(`takeover ${name} --yes`)).toMatch(/^1 .*ConfigurationRevision platform owns the XRD/);
  expect(await rig.get(ofKind(TWIN_XRD, name))).toBeUndefined();

  await rig.patch(api.xrd, { metadata: { ownerReferences: null } });
  expect(await refusal(`takeover ${name} --yes`)).toBe('0 ');
  await rig.apply(rig.composition({ resources: { cache: cloud.thing() } }));
  await rig.blocked(composite, 'PruneWithheld');
  expect(await refusal(`handback ${name} --yes`)).toMatch(/^1 .*Crossplane would at once delete/);
});

test('a field that Resources mode wrote can be dropped by the pipeline that follows it', async ({ rig }) => {
  const cloud = await rig.provider();
  const db = (forProvider: object) => cloud.thing({ forProvider });
  const resources = [{ name: 'db', base: db({ size: 1, note: 'old' }) }];
  const api = await rig.api({ composition: { spec: { mode: 'Resources', pipeline: undefined, resources } } });
  const { composed } = await rig.provision(api.claim('shop'));
  async function pipelineGives(forProvider: object) {
    await rig.apply(rig.composition({ resources: { db: db(forProvider) } }));
    await rig.until(composed.db as typeof api.xrd, (live) =>
      expect(digRecord(live, 'spec', 'forProvider')).toEqual(forProvider),
    );
  }
  await pipelineGives({ size: 2, note: 'old' });
  await pipelineGives({ size: 2 });
});
