import { createAuthority } from '@leafward/local';
import { conditionOf } from '@leafward/model';
import { test } from 'vitest';
import { installFunction, writeCertificates } from '../composition/functions.ts';
import { rigOnOwnPlane } from '../composition/own-plane.ts';
import { startFunction } from './real-function.ts';

const template = (rig, cloud) => `
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements:
  settings: { apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, matchName: ${rig.id} }
{{- $xr := .observed.composite.resource }}
{{- range $settings := (getExtraResources . "settings") }}
{{- range $index := until (int $xr.spec.count) }}
---
apiVersion: ${cloud.apiVersion}
kind: Thing
metadata:
  annotations:
    {{ setResourceNameAnnotation (printf "disk-%d" $index) }}
spec:
  forProvider:
    region: {{ $settings.resource.data.region }}
    account: {{ (getCredentialData $ "cloud").account | toString }}
{{- end }}
{{- end }}
---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ClaimConditions
conditions:
  - { type: Sized, status: "True", reason: Counted, target: CompositeAndClaim }
`;

test('the real function-go-templating drives a claim over mTLS', async ({ expect, onTestFinished }) => {
  const rig = await rigOnOwnPlane({ collector: false });
  onTestFinished(() => rig.close());
  const authority = await createAuthority('functions');
  const [serverDir, clientDir] = [await rig.tempDir(), await rig.tempDir()];
  const real = await startFunction(
    'function-go-templating',
    serverDir,
    await writeCertificates(serverDir, authority, 'function'),
  );
  rig.defer(real.stop);
  const name = `templates-${rig.id}`;
  await rig.controller({ args: ['--tls-dir', await writeCertificates(clientDir, authority, 'leafward')] });
  await installFunction(rig, name, `dns:///${real.address.replace('127.0.0.1', 'localhost')}`);

  const cloud = await rig.provider();
  const [settings] = await rig.apply([
    {
      apiVersion: 'apiextensions.crossplane.io/v1beta1',
      kind: 'EnvironmentConfig',
      metadata: { name: rig.id },
      data: { region: 'north' },
    },
    { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'cloud' }, stringData: { account: 'acme' } },
  ]);
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template: template(rig, cloud) },
  };
  const credentials = [
    { name: 'cloud', source: 'Secret', secretRef: { namespace: rig.namespace, name: 'cloud' } },
  ];
  const pipeline = [
    { step: 'render', functionRef: { name }, input, credentials },
    { step: 'ready', functionRef: { name: 'function-auto-ready' } },
  ];
  const api = await rig.api({ composition: { spec: { pipeline } } });

  const { claim, composite, composed } = await rig.provision(api.claim('disks', { count: 2 }));
  expect(Object.keys(composed).sort()).toEqual(['disk-0', 'disk-1']);
  expect(composed['disk-0'].spec.forProvider).toEqual({ region: 'north', account: 'acme' });
  expect(conditionOf(await rig.condition(claim, 'Sized'), 'Sized').reason).toBe('Counted');

  await rig.patch(settings, { data: { region: 'south' } });
  await rig.until(composed['disk-0'], ({ spec }) => spec.forProvider.region === 'south');
  await rig.patch(claim, { spec: { count: 1 } });
  await rig.gone(composed['disk-1']);

  // Teardown calls no function.
  await real.stop();
  await rig.delete(claim);
  await rig.gone(claim, composite, composed['disk-0']);
  expect(cloud.destroyed).toEqual(['disk-1', 'disk-0']);
});

test('an installed function keeps running, and moving to the built-in and back writes nothing', async ({
  expect,
  onTestFinished,
}) => {
  const rig = await rigOnOwnPlane({ collector: false });
  onTestFinished(() => rig.close());
  const authority = await createAuthority('functions');
  const [serverDir, clientDir] = [await rig.tempDir(), await rig.tempDir()];
  const real = await startFunction(
    'function-go-templating',
    serverDir,
    await writeCertificates(serverDir, authority, 'function'),
  );
  rig.defer(real.stop);
  const name = 'function-go-templating';
  await rig.controller({ args: ['--tls-dir', await writeCertificates(clientDir, authority, 'leafward')] });
  const spec = { package: `registry.example/contrib/${name}:v0.12.2` };
  const installed = await rig.apply({
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'Function',
    metadata: { name },
    spec,
  });
  await installFunction(rig, name, `dns:///${real.address.replace('127.0.0.1', 'localhost')}`);
  const choose = (value) =>
    rig.patch(installed, { metadata: { annotations: { 'leafward.dev/built-in': value } } });

  const cloud = await rig.provider();
  const template = `{{- $spec := .observed.composite.resource.spec }}
{{- if $spec.fails }}{{ index nil 1 }}{{ end }}
apiVersion: ${cloud.apiVersion}
kind: Thing
metadata:
  annotations:
    {{ setResourceNameAnnotation "db" }}
    gotemplating.fn.crossplane.io/ready: "True"
spec:
  forProvider: { size: {{ mulf $spec.size 1.1 }}, values: {{ pick $spec "size" "tags" | toYaml | quote }} }`;
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template },
  };
  const api = await rig.api({
    composition: { spec: { pipeline: [{ step: 'render', functionRef: { name }, input }] } },
  });
  await rig.provision(api.claim('sound', { size: 3, tags: { a10: 'yes', a2: ['b: c'] } }));

  // Each engine words this fault in its own way, which shows the one that runs.
  const witness = await rig.compositeOf(await rig.apply(api.claim('witness', { fails: true })));
  const says = (words) =>
    rig.until(witness, (it) => conditionOf(it, 'Synced')?.message?.includes(words) ?? false);
  const [thing] = await rig.list({ apiVersion: cloud.apiVersion, kind: 'Thing' });
  await says('index of untyped nil');
  await choose('true');
  await says('cannot index nil');
  await choose(null);
  await says('index of untyped nil');
  await rig.referee.idle();
  expect((await rig.get(thing)).metadata.generation).toBe(1);
});
