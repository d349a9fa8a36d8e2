import { once } from 'node:events';
import { connect, createServer } from 'node:tls';
import { decodeSecret, SECRET } from '@leafward/model';
import { DEPLOYMENT, DEPLOYMENT_RUNTIME_CONFIG, PROVIDER_REVISION } from '@leafward/model/api';
import * as build from '../rig/builders.ts';
import { expect, type Rig, test } from '../rig/index.ts';
import { runPods } from '../rig/pods.ts';
import { meta, startRegistry } from '../rig/registry.ts';

const namespace = 'crossplane-system';

const packageOf = (kind: string, name: string, spec: object, annotations?: object) => ({
  apiVersion: 'pkg.crossplane.io/v1',
  kind,
  metadata: { name, annotations },
  spec,
});

async function registryFor(rig: Rig) {
  const registry = await startRegistry();
  rig.defer(() => registry.close());
  rig.defer(runPods(rig, namespace, { only: ({ metadata }) => metadata.name.includes(rig.id) }));
  return registry;
}

const deploymentOf = (pkg) => ({ ...DEPLOYMENT, namespace, name: pkg.status.currentRevision });

async function printed(rig: Rig, args: string) {
  const { stdout, stderr } = await rig.leafward(args);
  return `${stdout}${stderr}`.replaceAll(rig.id, 'ID').replace(/ +/g, ' ');
}

test('a provider runs with its rights, and tree, why and plan delete know it', async ({ rig }) => {
  const registry = await registryFor(rig);
  const thing = { apiVersion: `cloud.${rig.apiVersion}`, kind: 'Thing' };
  const { ref, source } = await registry.push(`${rig.id}/cloud:v1.0.0`, {
    objects: [meta('Provider', 'cloud'), build.crd(thing)],
  });
  const platform = await registry.push(`${rig.id}/platform:v1.0.0`, {
    objects: [
      meta('Configuration', 'platform', { dependsOn: [{ provider: source, version: '>=v1' }] }),
      rig.xrd(),
    ],
  });
  const { apiVersion, kind } = DEPLOYMENT_RUNTIME_CONFIG;
  const settings = await rig.apply({ apiVersion, kind, metadata: { name: rig.id } });
  const name = `${rig.id}-cloud`;
  const provider = await rig.condition(
    await rig.apply(packageOf('Provider', name, { package: ref, runtimeConfigRef: { name: rig.id } })),
    'Healthy',
  );
  const configuration = await rig.condition(
    await rig.apply(packageOf('Configuration', rig.id, { package: platform.ref })),
    'Healthy',
  );

  const account = `--as=system:serviceaccount:${namespace}:${provider.status.currentRevision}`;
  const may = (verb: string) =>
    rig.kubectl(`auth can-i ${verb} things.cloud.${rig.group} ${account}`).catch(() => 'no');
  await rig.eventually(async () => (await may('patch')) === 'yes');
  expect(await may('delete')).toBe('no');

  const db = await rig.apply({
    ...thing,
    metadata: { name: 'db', finalizers: ['finalizer.managedresource.crossplane.io'] },
    spec: { forProvider: {} },
  });
  await rig.eventually(() =>
    expect(rig.kubectl(`delete provider ${name} --dry-run=server`)).rejects.toThrow('dependency'),
  );
  const tree = await printed(rig, `tree configuration/${rig.id}`);
  expect(tree).toMatch(
    /ConfigurationRevision.*\n.*CompositeResourceDefinition.xapps.*\n.*Provider.ID-cloud ready in use/,
  );
  expect(await printed(rig, `plan delete provider/${name}`)).toMatch(
    /would be refused.*Configuration.ID.*Thing.db/s,
  );

  await rig.delete(configuration);
  await rig.gone(configuration);
  await rig.patch(provider, { metadata: { annotations: { 'leafward.dev/delete-strategy': 'Cascading' } } });
  await rig.eventually(() => rig.kubectl(`delete provider ${name} --dry-run=server`));
  const plan = JSON.parse((await rig.leafward(`plan delete provider/${name} -o json`)).stdout);
  expect(plan.waves.map((wave) => wave.map((it) => `${it.outcome} ${it.object.kind}`))).toEqual([
    ['destroyed Thing'],
    ['removed ManagedResourceDefinition'],
    ['removed ProviderRevision'],
    ['removed Provider'],
  ]);

  await rig.patch(settings, { spec: { deploymentTemplate: { spec: { replicas: 0 } } } });
  await rig.condition(
    { ...PROVIDER_REVISION, name: provider.status.currentRevision },
    'RuntimeHealthy',
    'True',
    'ScaledToZero',
  );
  expect(await printed(rig, `why thing.cloud.${rig.group}/db`)).toMatch(
    /Provider ID-cloud is not running.*scaled to zero/s,
  );
  expect(await printed(rig, `plan delete provider/${name}`)).toMatch(/would stop at once.*is not running/s);
  await rig.delete(provider);
  await rig.deleting(db);
  expect(await printed(rig, `why provider/${name}`)).toMatch(
    /Thing.db.*is not running, so nothing deletes it/s,
  );
  await rig.removeFinalizer(db, 'finalizer.managedresource.crossplane.io');
  await rig.gone(provider);
});

/** Rejects unless each side accepts the other's certificate, as the function and Leafward would. */
async function handshake(rig: Rig, service: string) {
  const tlsOf = async (name: string) => {
    const data = decodeSecret(await rig.get({ ...SECRET, namespace, name }));
    return { ca: data['ca.crt'], cert: data['tls.crt'], key: data['tls.key'] };
  };
  // The two Secrets are written one after the other.
  const [ofServer, ofClient] = await rig.eventually(async () => {
    const both = await Promise.all([`${service}-tls-server`, 'crossplane-tls-client'].map(tlsOf));
    return String(both[0].ca) === String(both[1].ca) && both;
  });
  const options = { ...ofServer, requestCert: true };
  const server = createServer(options, (socket) => socket.end('hello'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = { host: '127.0.0.1', port: server.address().port, servername: `${service}.${namespace}` };
  const socket = connect({ ...address, ...ofClient });
  try {
    await once(socket, 'data');
    return String(options.ca);
  } finally {
    socket.destroy();
    server.close();
  }
}

test('a new authority renews certificates and restarts pods, and handback and uninstall let packages go', async ({
  rig: shared,
}) => {
  const rig = await shared.privatePlane({ collector: false });
  const leafward = await rig.controller();
  const registry = await registryFor(rig);
  const { ref } = await registry.push('acme/shaper:v1.0.0', { objects: [meta('Function', 'shaper')] });
  const shaper = await rig.condition(
    await rig.apply(packageOf('Function', rig.id, { package: ref })),
    'Healthy',
  );
  const authority = await handshake(rig, rig.id);

  await rig.delete({ ...SECRET, namespace, name: 'crossplane-root-ca' });
  const deployment = await rig.until(
    deploymentOf(shaper),
    ({ spec }) => 'leafward.dev/renewed-at' in (spec.template.metadata.annotations ?? {}),
  );
  expect(await handshake(rig, rig.id)).not.toBe(authority);

  // With no --mode, so its own Lock must not look like Crossplane's.
  await leafward.restart();
  await rig.referee.idle();
  expect((await rig.get(deployment)).spec).toEqual(deployment.spec);

  await rig.patch(shaper, { spec: { package: ref.replace('v1', 'v2') } });
  await leafward.stop();
  expect((await rig.leafward('handback --mode standalone --yes')).stderr).toContain(
    `Crossplane would stop the running revision of Function ${rig.id}`,
  );
  expect(await rig.leafward('uninstall --yes')).toMatchObject({ exitCode: 0 });
  const left = await rig.kubectl(
    'get functions,functionrevisions,locks -o jsonpath={..finalizers}{..labels}',
  );
  expect(left).not.toMatch(/leafward|revision\.pkg/);
  expect((await rig.get(deployment)).metadata.uid).toBe(deployment.metadata.uid);
});
