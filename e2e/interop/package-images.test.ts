// Real providers and functions, run from their packages on this machine.
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { conditionOf } from '@leafward/model';
import { writeStored } from '@leafward/xpkg';
import { parseAllDocuments } from 'yaml';
import { ownMachine } from '../images/runnable.ts';
import { eventually, expect, type Rig, test } from '../rig/index.ts';
import { meta, packageImage, startRegistry } from '../rig/registry.ts';
import { blocksOf, follow } from '../rig/tutorial.ts';
import { startUp } from '../rig/up.ts';
import { peer, requirePrivateNetwork } from './peers.ts';

const TUTORIAL = 'docs/package-tutorial.md';
const PUBLIC = 'xpkg.crossplane.io';
const LONG = { timeout: 900_000 };

const fileIn = (page: string, name: string) => blocksOf(page).find(({ file }) => file === name)?.text ?? '';

/** A private registry, and the commands that fill it. */
async function workshop(rig: Rig) {
  requirePrivateNetwork();
  const cwd = await rig.tempDir();
  const env = await ownMachine(cwd);
  const registry = await startRegistry({ login: true });
  rig.defer(() => registry.close());
  await writeFile(join(cwd, 'config.json'), JSON.stringify(registry.dockerConfig));
  const leafward = async (...args: string[]) =>
    String((await rig.leafward(args, { cwd, env, reject: true })).stdout);
  async function publish(name: string, folder: string, ...flags: string[]) {
    await leafward('xpkg', 'build', '-f', folder, '-o', 'built.xpkg', ...flags);
    await leafward('xpkg', 'push', `${registry.host}/${name}`);
    return `${registry.host}/${name}`;
  }
  async function publishProgram(name: string, folder: string, binary: string) {
    await writeStored(await packageImage({ binary, files: { name } }), join(cwd, 'runtime.tar'));
    await publish(`crossplane-contrib/${name}`, folder, '--embed-runtime-image-tarball', 'runtime.tar');
  }
  async function functionFolder() {
    await mkdir(join(cwd, 'function'));
    await writeFile(join(cwd, 'function/crossplane.yaml'), JSON.stringify(meta('Function', 'function')));
    return 'function';
  }
  return { cwd, env, registry, leafward, functionFolder, publish, publishProgram };
}

/** `up`, where the public names of the tutorial lead to packages of the real programs. */
async function upWithPeers(rig: Rig, providerTags: readonly string[]) {
  const made = await workshop(rig);
  const { cwd, env, registry, publishProgram } = made;
  for (const tag of providerTags)
    await publishProgram(
      `provider-kubernetes:${tag}`,
      dirname(peer('PROVIDER_KUBERNETES_CRDS')),
      peer('PROVIDER_KUBERNETES_BIN'),
    );
  await publishProgram(
    'function-go-templating:v0.12.2',
    await made.functionFolder(),
    peer('FUNCTION_GO_TEMPLATING_BIN'),
  );

  const up = await startUp(rig, join(cwd, 'state'), [], { env });
  const imageConfig = (name: string, prefix: string, spec: object) => ({
    apiVersion: 'pkg.crossplane.io/v1beta1',
    kind: 'ImageConfig',
    metadata: { name },
    spec: { matchImages: [{ prefix }], ...spec },
  });
  await up.cluster.apply([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'crossplane-system' } },
    registry.pullSecret('login', 'crossplane-system'),
    imageConfig('mirror', PUBLIC, { rewriteImage: { prefix: registry.host } }),
    imageConfig('login', registry.host, {
      registry: { authentication: { pullSecretRef: { name: 'login' } } },
    }),
  ]);
  return { ...made, ...up };
}

test.sequential(
  'a Configuration goes from apply to a Ready claim under up, and back to nothing',
  LONG,
  async ({ rig }) => {
    const { cwd, cluster, publish, output } = await upWithPeers(rig, ['v1.2.1']);
    await mkdir(join(cwd, 'notes'));
    await writeFile(join(cwd, 'notes/crossplane.yaml'), fileIn('docs/images.md', 'crossplane.yaml'));
    await writeFile(join(cwd, 'notes/platform.yaml'), fileIn(TUTORIAL, 'platform.yaml'));
    const kinds =
      'crd,deployments,services,secrets,configmaps,clusterroles,clusterrolebindings,compositions,xrd,mrd,pkg,pkgrev';
    const everything = async () => (await cluster.kubectl(`get ${kinds} -A -o name`)).split('\n');
    const before = await everything();

    const configuration = await cluster.apply({
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Configuration',
      metadata: { name: 'notes' },
      spec: { package: await publish('acme/notes:v1.0.0', 'notes') },
    });
    await cluster.condition(configuration, 'Healthy');
    const [claim] = await cluster.apply(fileIn(TUTORIAL, 'note.yaml'));
    const { metadata } = await cluster.compositeOf(await cluster.ready(claim));
    expect(await cluster.kubectl('get configmap blog -o jsonpath={.data.text}')).toBe('Hello');
    expect(output()).toMatch(/function-go-templating-\w+ is running/);

    // Only the provider's webhook knows that the old version calls this field otherwise.
    const old = await cluster.until({
      apiVersion: 'kubernetes.crossplane.io/v1alpha1',
      kind: 'Object',
      name: metadata.name,
    });
    expect(old.spec).toMatchObject({ managementPolicy: 'Default' });

    await eventually(() =>
      expect(cluster.kubectl('delete configuration notes --dry-run=server')).rejects.toThrow(
        'its kinds have instances',
      ),
    );
    const packages = parseAllDocuments(await cluster.kubectl('get pkg -o yaml'))[0]?.toJS().items;
    expect(packages).toHaveLength(3);
    await cluster.kubectl('annotate configuration notes leafward.dev/delete-strategy=Cascading');
    for (const kind of ['Configuration', 'Function', 'Provider']) {
      const it = packages.find((found) => found.kind === kind);
      await eventually(async () => (await cluster.get(it)) && cluster.delete(it));
      await cluster.gone(it);
    }
    await eventually(async () =>
      expect((await everything()).filter((name) => !before.includes(name))).toEqual([
        'secret/crossplane-root-ca',
        'secret/crossplane-tls-client',
      ]),
    );
    await eventually(async () =>
      expect(await readdir(join(cwd, 'state/pods/crossplane-system'))).toEqual([]),
    );
    expect(output()).not.toContain('internal error');
  },
);

test.sequential(
  'the real provider outlives a broken upgrade, and deletes its things before it stops',
  LONG,
  async ({ rig }) => {
    const { cluster, publishProgram } = await upWithPeers(rig, ['v1.2.1']);
    await publishProgram(
      'provider-kubernetes:v1.3.0',
      dirname(peer('PROVIDER_KUBERNETES_CRDS')),
      '/bin/false',
    );
    const source = `${PUBLIC}/crossplane-contrib/provider-kubernetes`;
    const provider = await cluster.apply({
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Provider',
      metadata: { name: 'kubernetes', annotations: { 'leafward.dev/upgrade-timeout': '15s' } },
      spec: { package: `${source}:v1.2.1` },
    });
    await cluster.condition(provider, 'Healthy');
    const page = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'page', namespace: 'default' } };
    const [config, object] = await eventually(() =>
      cluster.apply([
        {
          apiVersion: 'kubernetes.crossplane.io/v1alpha1',
          kind: 'ProviderConfig',
          metadata: { name: 'default' },
          spec: { credentials: { source: 'InjectedIdentity' } },
        },
        {
          apiVersion: 'kubernetes.crossplane.io/v1alpha2',
          kind: 'Object',
          metadata: { name: 'page' },
          spec: { forProvider: { manifest: page } },
        },
      ]),
    );
    await cluster.ready(object);
    await cluster.until(page);

    await cluster.patch(provider, { spec: { package: `${source}:v1.3.0` } });
    await cluster.until(provider, (live) =>
      expect(conditionOf(live, 'Healthy')?.message).toContain('was rolled back'),
    );
    await cluster.patch(object, { spec: { forProvider: { manifest: { data: { text: 'still served' } } } } });
    await cluster.until(page, (live) => expect(live.data).toEqual({ text: 'still served' }));

    await expect(cluster.delete(provider)).rejects.toThrow('its kinds have instances');
    await cluster.kubectl('annotate provider.pkg kubernetes leafward.dev/delete-strategy=Cascading');
    await eventually(() => cluster.delete(provider));
    await cluster.gone(provider, page, object, config);
    await eventually(async () =>
      expect(await cluster.kubectl('get deployments,crd -A -o name')).not.toContain('kubernetes'),
    );
  },
);

test.sequential("the package tutorial's commands work, and print what it shows", LONG, async ({ rig }) => {
  const { cwd, cluster } = await upWithPeers(rig, ['v1.2.0', 'v1.2.1']);
  expect(await follow(TUTORIAL, cluster, cwd)).toBeGreaterThan(4);
});

const SCRIPT = `
def compose(request, response):
    for zone in request.observed.composite.resource["spec"]["zones"]:
        subnet = response.desired.resources[zone]
        subnet.resource.update({"apiVersion": "cloud.example.org/v1", "kind": "Subnet", "spec": {"zone": zone.upper()}})
`;

test.sequential('render runs function-python from its package', LONG, async ({ rig }) => {
  const name = 'function-python';
  const input = { apiVersion: 'python.fn.crossplane.io/v1beta1', kind: 'Script', script: SCRIPT };
  const { cwd, registry, leafward, functionFolder, publish } = await workshop(rig);
  const ref = await publish(
    `acme/${name}:v1`,
    await functionFolder(),
    '--embed-runtime-image-tarball',
    peer('FUNCTION_PYTHON_IMAGE'),
  );
  const type = { apiVersion: 'example.org/v1', kind: 'XNetwork' };
  const files = {
    'xr.json': { ...type, metadata: { name: 'main' }, spec: { zones: ['a', 'b'] } },
    'composition.json': {
      apiVersion: 'apiextensions.crossplane.io/v1',
      kind: 'Composition',
      metadata: { name },
      spec: {
        compositeTypeRef: type,
        mode: 'Pipeline',
        pipeline: [{ step: name, functionRef: { name }, input }],
      },
    },
    'functions.json': {
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Function',
      metadata: { name },
      spec: { package: ref },
    },
  };
  for (const [file, object] of Object.entries(files))
    await writeFile(join(cwd, file), JSON.stringify(object));
  const render = () => leafward('render', ...Object.keys(files));

  const output = await render();
  const [, ...composed] = parseAllDocuments(output).map((document) => document.toJS());
  expect(composed).toMatchObject(['A', 'B'].map((zone) => ({ kind: 'Subnet', spec: { zone } })));
  await registry.stop();
  expect(await render()).toBe(output);
});
