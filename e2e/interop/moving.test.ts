import { CRD, dig, digRecord, isConditionTrue, LABEL, SECRET } from '@leafward/model';
import { CLAIM_ANCHOR, COMPOSITION_REVISION, TWIN_XRD, USAGE } from '@leafward/model/api';
import { describe } from 'vitest';
import { expect } from '../rig/expect.ts';
import { fingerprint, killedAtEveryStep } from '../rig/move.ts';
import type { Rig } from '../rig/rig.ts';
import { test } from './alone.ts';
import { CROSSPLANE_USER, Crossplane } from './crossplane.ts';

const CLAIMS = { v2: 50, v1: 10 };
const TIMEOUT_MS = 900_000;

const copy = (field: string) => ({
  type: 'FromCompositeFieldPath',
  fromFieldPath: `spec.${field}`,
  toFieldPath: `spec.forProvider.${field}`,
});

/** Ready claims with connection Secrets: from a pipeline on v2, and from Resources mode on v1. */
async function platform(rig: Rig, version: 'v1' | 'v2') {
  const crossplane = await Crossplane.start(rig.state, { version, webhooks: version === 'v2' });
  rig.defer(() => crossplane.stop());
  const cloud = await rig.provider();
  const secretName = {
    ...copy(''),
    fromFieldPath: 'metadata.uid',
    toFieldPath: 'spec.writeConnectionSecretToRef.name',
  };
  const resources = {
    network: { base: cloud.thing({ forProvider: { cidr: '10.0.0.0/16' } }) },
    db: {
      base: cloud.thing({ writeConnectionSecretToRef: { namespace: 'default' } }),
      patches: [copy('size'), copy('note'), secretName],
      connectionDetails: [
        { type: 'FromConnectionSecretKey', name: 'password', fromConnectionSecretKey: 'password' },
      ],
    },
  };
  const templates = Object.entries(resources).map(([name, template]) => ({ name, ...template }));
  const mode = version === 'v1' && { mode: 'Resources', pipeline: undefined, resources: templates };
  const spec = { writeConnectionSecretsToNamespace: 'crossplane-system', ...mode };
  const api = await rig.api({ resources, composition: { spec } });
  const claim = (name: string, more = {}) =>
    api.claim(name, {
      size: 1,
      compositeDeletePolicy: 'Foreground',
      writeConnectionSecretToRef: { name },
      ...more,
    });
  const claims = await rig.apply(
    Array.from({ length: CLAIMS[version] }, (_, i) => claim(`app-${i}`, { note: 'kept' })),
  );
  for (const made of claims) await rig.ready(made);

  // Usages are alpha in v1.17, and off.
  const used = await rig.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'used' } });
  const of = { apiVersion: 'v1', kind: 'ConfigMap', resourceRef: { name: 'used' } };
  const usage = {
    apiVersion: USAGE.apiVersion,
    kind: USAGE.kind,
    metadata: { name: 'keep' },
    spec: { of, reason: 'needed' },
  };
  if (version === 'v2') await rig.ready(await rig.apply(usage));

  const things = { apiVersion: cloud.apiVersion, kind: 'Thing' };
  const kinds = [api.claimKind, api.compositeKind, things, SECRET, COMPOSITION_REVISION];
  async function survey() {
    const lists = await Promise.all([...kinds, CRD].map((kind) => rig.client.list(kind)));
    const objects = lists.flatMap((list) => list.objects);
    return fingerprint(
      objects.filter(({ kind, metadata }) => kind !== CRD.kind || metadata.name.includes(rig.id)),
    );
  }
  await rig.eventually(async () => expect(await rig.list(SECRET)).toHaveLength(CLAIMS[version]));
  const before = await survey();
  const unchanged = async () => expect(await survey()).toEqual(before);

  /** Leafward has been over every claim, and found it Ready. */
  const adopted = () =>
    rig.eventually(async () => {
      for (const live of await rig.list(api.claimKind)) {
        expect(live.status).toMatchObject({ observedGeneration: live.metadata.generation });
        expect(isConditionTrue(live, 'Ready') && isConditionTrue(live, 'Synced')).toBe(true);
      }
    });

  /** Whoever serves the API passes an edit down to the database. */
  async function resize(name: string, size: number) {
    const { db } = await rig.composedOf(
      await rig.compositeOf(await rig.patch(claim(name), { spec: { size } })),
    );
    return rig.until(db, (live) => dig(live, 'spec', 'forProvider', 'size') === size);
  }

  /** Leafward makes a claim, and drops a field that Crossplane wrote, whichever manager that was. */
  async function servedByLeafward() {
    if (version === 'v2') await expect(rig.delete(used)).rejects.toThrow('This resource is in-use');
    await rig.provision(claim('late'));
    const edited = await rig.patch(claim('app-0'), { spec: { note: null } });
    await rig.until(await rig.compositeOf(edited), (live) => dig(live, 'spec', 'note') === undefined);
    const db = await resize('app-0', 2);
    // Resources mode never drops a field.
    expect(digRecord(db, 'spec', 'forProvider')).toEqual({
      size: 2,
      ...(version === 'v1' && { note: 'kept' }),
    });
  }

  /** Crossplane edits and deletes what it made and what Leafward made, with nothing in its way. */
  async function servedByCrossplane() {
    expect(await rig.list(CLAIM_ANCHOR)).toEqual([]);
    for (const kind of [things, SECRET]) {
      expect((await rig.client.list(kind, { labelSelector: LABEL.owned })).objects).toEqual([]);
    }
    if (version === 'v2') await rig.delete(usage).then(() => rig.gone(usage));
    await rig.delete(used);
    await rig.collectorKnows();
    for (const name of ['app-1', 'late']) {
      await resize(name, 3);
      const composite = await rig.compositeOf(claim(name));
      const composed = await rig.composedOf(composite);
      await rig.delete(claim(name), 'Foreground');
      await rig.gone(claim(name), composite, ...Object.values(composed), { ...SECRET, name });
    }
    // Crossplane may make a resource again while it is being deleted, so count what is left.
    expect(cloud.external.size).toBe(2 * (CLAIMS[version] - 1));
  }

  return { crossplane, api, claim, survey, unchanged, adopted, servedByLeafward, servedByCrossplane };
}

/** As Crossplane's chart makes it. No kubelet runs here, so the test starts and stops the process itself. */
const coreDeployment = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: {
    name: 'crossplane',
    namespace: 'crossplane-system',
    labels: { 'app.kubernetes.io/component': 'cloud-infrastructure-controller' },
  },
  spec: {
    replicas: 2,
    selector: { matchLabels: { app: 'crossplane' } },
    template: {
      metadata: { labels: { app: 'crossplane' } },
      spec: { containers: [{ name: 'crossplane', image: 'crossplane', args: ['core', 'start'] }] },
    },
  },
};

// Crossplane 1.x has fixed ports, so its tests take turns.
describe.for(['v2', 'v1'] as const)('Crossplane %s', { concurrent: false }, (version) => {
  test('beside: live claims move to Leafward and back, killed at every step', {
    timeout: TIMEOUT_MS,
  }, async ({ rig }) => {
    const live = await platform(rig, version);
    const { name } = live.api.xrd.metadata;
    await rig.controller({ args: ['--mode', 'beside'] });
    await rig.referee.idle();
    expect(rig.audit.writesBy()).toEqual([]);

    const printed = await killedAtEveryStep(rig, `takeover ${name}`, live.unchanged);
    expect(printed).toContain('+  apiVersion: apiextensions.leafward.dev/');
    const crossplaneWrites = () =>
      rig.audit.writesBy(CROSSPLANE_USER).filter((it) => it.objectRef?.apiGroup?.endsWith(rig.group));
    const written = crossplaneWrites().length;
    await live.adopted();
    await rig.referee.idle();
    await live.unchanged();
    await live.servedByLeafward();
    expect(crossplaneWrites().slice(written)).toEqual([]);

    await rig.referee.idle();
    const before = await live.survey();
    await killedAtEveryStep(rig, `handback ${name}`, async () => expect(await live.survey()).toEqual(before));
    await rig.gone({ ...TWIN_XRD, name });
    await live.servedByCrossplane();
    expect(await rig.kubectl('get clusterroles,validatingadmissionpolicies -o name')).not.toMatch(
      new RegExp(`/leafward.*${rig.id}`),
    );
    expectOthersUnchanged(await live.survey(), before);
  });

  test('standalone: live claims move to Leafward and back', { timeout: TIMEOUT_MS }, async ({ rig }) => {
    const live = await platform(rig, version);
    const deployment = await rig.apply(coreDeployment);
    expect((await rig.leafward('run')).stderr).toContain('Pass --mode beside');
    expect((await rig.leafward('run --mode standalone')).stderr).toContain('Crossplane is running');

    expect((await rig.leafward('takeover --mode standalone --yes')).exitCode).toBe(0);
    expect(await rig.get(deployment)).toMatchObject({ spec: { replicas: 0 } });
    await live.crossplane.stopCore();
    expect(await rig.kubectl('get validatingwebhookconfigurations -o name')).toBe('');
    const leafward = await rig.controller({ args: ['--mode', 'standalone'] });
    await live.adopted();
    await rig.referee.idle();
    await live.unchanged();
    await live.servedByLeafward();

    await leafward.stop();
    const before = await live.survey();
    await killedAtEveryStep(rig, 'handback --mode standalone', async () =>
      expect(await live.survey()).toEqual(before),
    );
    expect(await rig.get(deployment)).toMatchObject({ spec: { replicas: 2 } });
    await live.crossplane.startCore();
    await live.servedByCrossplane();
    expectOthersUnchanged(await live.survey(), before);
  });
});

/** What is left is as it was, and only the two deleted claims' objects are missing: 7 each. */
function expectOthersUnchanged(after: object, before: object) {
  expect(before).toMatchObject(after);
  expect(Object.keys(before).length - Object.keys(after).length).toBe(2 * 7);
}
