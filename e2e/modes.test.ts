import { CRD, conditionOf, controllerRefTo, NAMESPACE } from '@leafward/model';
import {
  COMPOSITION,
  COMPOSITION_REVISION,
  FUNCTION,
  FUNCTION_REVISION,
  TWIN_XRD,
  XRD,
} from '@leafward/model/api';
import { crd } from './rig/builders.ts';
import { expect, test } from './rig/index.ts';

const coreLease = (namespace: string, holderIdentity = 'crossplane-0') => ({
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  metadata: { name: 'crossplane-leader-election-core', namespace },
  spec: {
    holderIdentity,
    leaseDurationSeconds: 600,
    renewTime: new Date().toISOString().replace('Z', '000Z'),
  },
});

test('no mode lets two controllers serve one XRD', async ({ rig: shared }) => {
  const rig = await shared.privatePlane({ collector: false });
  const refusal = async (args: string) => {
    const { exitCode, stderr } = await rig.leafward(args);
    return `${exitCode} ${stderr}`;
  };
  expect(await refusal('run --mode beside')).toMatch(/^1 .*needs Crossplane/);

  // What Crossplane installs.
  await rig.apply(
    [XRD, COMPOSITION, COMPOSITION_REVISION, FUNCTION, FUNCTION_REVISION].map((kind) => kind.crd()),
  );
  await rig.crd({ apiVersion: 'pkg.crossplane.io/v1beta1', kind: 'Lock' });
  await rig.apply([
    { ...NAMESPACE, metadata: { name: 'crossplane-system' } },
    coreLease('crossplane-system'),
  ]);
  const webhook = await rig.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: 'crossplane-no-usages' },
  });
  const crossplanes = async () =>
    (await rig.list(CRD))
      .map(({ metadata }) => `${metadata.name} ${metadata.generation}`)
      .filter((it) => it.includes('crossplane.io'));
  const installed = await crossplanes();
  expect(await refusal('run')).toMatch(/^1 .*Pass --mode beside/);
  expect(await refusal('run --mode standalone')).toMatch(
    /^1 .*Crossplane is running \(Lease crossplane-system/,
  );

  const beside = await rig.controller({ args: ['--mode', 'beside'] });
  const [xrd] = await rig.apply([rig.xrd(), rig.composition()]);
  const generated = crd({ apiVersion: rig.apiVersion, kind: 'XApp' });
  await rig.apply({
    ...generated,
    metadata: { ...generated.metadata, ownerReferences: [controllerRefTo(xrd as typeof webhook)] },
  });
  const twinOf = (kind: string) => rig.apply({ ...rig.xrd({ kind }), apiVersion: TWIN_XRD.apiVersion });
  const twin = await rig.condition(await twinOf('App'), 'Established', 'False');
  expect(conditionOf(twin, 'Established')?.message).toContain(
    'is served by CompositeResourceDefinition.apiextensions.crossplane.io',
  );
  await rig.condition(await twinOf('Site'), 'Offered');
  expect(await rig.get(xrd as typeof webhook)).toEqual(xrd);
  expect(await rig.list(COMPOSITION_REVISION)).toEqual([]);
  expect(await crossplanes()).toEqual(installed);
  expect(await rig.get(webhook)).toBeDefined();
  await beside.stop();

  // Crossplane resigns, and a tenant's look-alike counts for nothing.
  await rig.apply([coreLease('crossplane-system', ''), coreLease(rig.namespace)]);
  const standalone = await rig.controller({ args: ['--mode', 'standalone'] });
  await rig.condition(xrd as typeof webhook, 'Offered');
  expect(await rig.get(webhook)).toBeUndefined();
  await rig.apply(coreLease('crossplane-system'));
  expect(await standalone.daemon?.ended).toBe('exit code 1');
  expect(standalone.log()).toContain('Crossplane is running (Lease crossplane-system');
});
