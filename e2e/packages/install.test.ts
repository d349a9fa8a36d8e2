import { conditionOf, controllerOf, type Manifest } from '@leafward/model';
import { DEFAULT_PACKAGE_NAMESPACE, LOCK, MRD } from '@leafward/model/api';
import { expect, test } from '../rig/index.ts';
import { meta, packageImage } from '../rig/registry.ts';
import { CASCADING, imageIn, openDepot, PKG } from './depot.ts';

test('a Configuration brings its dependencies, serves a claim, and goes without a trace', async ({ rig }) => {
  const depot = await openDepot(rig);
  const kinds = [depot.crd('Thing'), depot.crd('ProviderConfig')];
  for (const tag of ['v1.0.0', 'v1.10.0', 'v1.11.0-rc.1', 'v2.0.0'])
    await depot.publish('Provider', `cloud:${tag}`, kinds);
  const fn = await depot.publish('Function', 'fn:v0.3.0');
  const db = { apiVersion: depot.apiVersion, kind: 'Thing', spec: { forProvider: {} } };
  const dependsOn = [
    { provider: depot.sourceOf('cloud'), version: '>=v1.0.0, <2' },
    { apiVersion: PKG, kind: 'Function', package: depot.sourceOf('fn'), version: '~0.3' },
    { function: depot.sourceOf('function-auto-ready'), version: '>=v0.2.1' },
  ];
  const objects = [rig.xrd(), rig.composition({ resources: { db } })];
  const platform = await depot.install(
    await depot.publish('Configuration', 'platform:v1.0.0', objects, { dependsOn }),
  );

  const provider = await depot.healthy(depot.packageOf('Provider', 'cloud:'));
  expect(provider.spec.package).toBe(depot.sourceOf('cloud:v1.10.0'));
  await depot.healthy(fn);
  const builtIn = await depot.healthy(depot.packageOf('Function', 'function-auto-ready:'));
  expect(await depot.revisionsOf(builtIn)).toEqual([]);
  const [revision] = await depot.revisionsOf(platform);
  expect(revision?.status).toMatchObject({ foundDependencies: 3, installedDependencies: 3 });
  const definition = await rig.until({ ...MRD, name: depot.crdRef('Thing').name });
  expect(controllerOf(definition)?.name).toBe(provider.status.currentRevision);
  await rig.until({ ...LOCK, name: 'lock' }, (lock) => {
    expect(lock.packages).toContainEqual(
      expect.objectContaining({ source: depot.sourceOf('cloud'), version: 'v1.10.0' }),
    );
  });

  const cloud = await depot.serve(provider);
  const { claim, composite } = await rig.provision({
    apiVersion: rig.apiVersion,
    kind: 'App',
    metadata: { name: 'shop' },
    spec: {},
  });
  // Each hold may give another cause at first.
  await depot.held(platform, `its kinds have instances (kubectl get -A apps.${rig.group}`);
  await depot.held(provider, 'it is a dependency of');
  await expect(rig.delete(platform)).rejects.toThrow(`kubectl get -A apps.${rig.group}`);
  await expect(rig.delete(provider)).rejects.toThrow(
    `it is a dependency of Configuration ${rig.id}-platform`,
  );
  await rig.referee.idle();

  await rig.patch(platform, { metadata: { annotations: CASCADING } });
  await depot.freed(platform);
  await rig.delete(platform);
  await rig.gone(platform, claim ?? composite, composite, ...objects);
  expect(cloud.destroyed).toEqual(['db']);
  await cloud.stop();
  for (const dependency of [provider, fn, builtIn]) await rig.delete(await depot.freed(dependency));
  await rig.gone(provider, fn, builtIn, definition, depot.crdRef('Thing'), depot.crdRef('ProviderConfig'));
  await rig.eventually(async () =>
    expect([...(await depot.podsOf(provider)), ...(await depot.podsOf(fn))]).toEqual([]),
  );
});

test('a login comes from a pull secret or an ImageConfig, and a mirror counts as its source', async ({
  rig,
}) => {
  const depot = await openDepot(rig, { login: true });
  const cloud = await depot.publish('Provider', 'cloud:v1.0.0', [depot.crd('Thing')]);
  const own = { ...cloud, metadata: { name: `${rig.id}-by-hand` } };
  await depot.unhealthy(await rig.apply(own), 'give it a pull secret');

  const name = `login-${rig.id}`;
  await rig.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: DEFAULT_PACKAGE_NAMESPACE } });
  await rig.apply(depot.registry.pullSecret(name, DEFAULT_PACKAGE_NAMESPACE));
  await depot.healthy(await rig.patch(own, { spec: { packagePullSecrets: [{ name }] } }));

  const upstream = `${depot.registry.host}/upstream/${rig.id}/`;
  const config = (suffix: string, prefix: string, spec: object) => ({
    apiVersion: 'pkg.crossplane.io/v1beta1',
    kind: 'ImageConfig',
    metadata: { name: `${rig.id}-${suffix}` },
    spec: { matchImages: [{ prefix }], ...spec },
  });
  await rig.apply([
    config('mirror', upstream, { rewriteImage: { prefix: depot.sourceOf('') } }),
    config('login', depot.sourceOf(''), { registry: { authentication: { pullSecretRef: { name } } } }),
    config('signed', depot.sourceOf('signed'), { verification: { provider: 'Cosign' } }),
  ]);
  await depot.publish('Function', 'fn:v1.0.0');
  const dependsOn = [
    { provider: `${upstream}cloud`, version: '>=1' },
    { function: `${upstream}fn`, version: '>=1' },
  ];
  await depot.install(await depot.publish('Configuration', 'platform:v1.0.0', [], { dependsOn }));
  expect(
    await rig.get({ apiVersion: PKG, kind: 'Provider', name: `upstream-${rig.id}-cloud` }),
  ).toBeUndefined();
  const fn = await depot.healthy({
    apiVersion: PKG,
    kind: 'Function',
    metadata: { name: `upstream-${rig.id}-fn` },
  });
  expect(fn.status).toMatchObject({
    currentIdentifier: `${upstream}fn:v1.0.0`,
    resolvedPackage: depot.sourceOf('fn:v1.0.0'),
  });
  expect((await depot.podsOf(fn)).map(imageIn)).toEqual([depot.sourceOf('fn:v1.0.0')]);

  await depot.unhealthy(
    await rig.apply(await depot.publish('Provider', 'signed:v1.0.0')),
    'asks for a signature',
  );
});

test('each bad package names its cause, and the others carry on', async ({ rig }) => {
  const depot = await openDepot(rig);
  const { registry } = depot;
  const bad: [Manifest, string | RegExp][] = [];
  const raw = async (name: string, contents: Parameters<typeof registry.push>[1], cause: string | RegExp) => {
    bad.push([depot.packageOf('Provider', `${name}:v1`), cause]);
    return registry.push(`${rig.id}/${name}:v1`, contents);
  };
  const add = async (cause: string | RegExp, ...args: Parameters<typeof depot.publish>) => {
    bad.push([await depot.publish(...args), cause]);
  };
  const needs = (kind: string, name: string, version = '>=0.0.0') => ({
    dependsOn: [{ [kind]: depot.sourceOf(name), version }],
  });

  const good = await depot.install(await depot.publish('Provider', 'good:v1.0.0', [depot.crd('Thing')]));
  await raw('empty', { files: { readme: 'nothing' } }, 'no layer of the image has a package.yaml');
  await registry.corrupt((await raw('damaged', { objects: [meta('Provider', 'damaged')] }, /digest/)).digest);
  await raw('escaping', { files: { '../../package.yaml': 'kind: Provider' } }, 'leaves the folder');
  await raw('garbled', { objects: '---\n---\nb: [' }, /package\.yaml:[34]/);
  await raw('mislabelled', { objects: [meta('Function', 'x')] }, 'it is a Function, and not a Provider');
  const huge = await packageImage({ objects: ' '.repeat(200 * 2 ** 20 + 1) });
  await registry.pushImages(`${rig.id}/huge:v1`, [huge]);
  bad.push([depot.packageOf('Provider', 'huge:v1'), 'package.yaml is larger than 200 MiB']);
  bad.push([depot.packageOf('Provider', 'absent:v1'), 'cannot pull']);
  await add(
    /cycle: .*-hen -> .*-egg -> .*-hen/,
    'Configuration',
    'hen:v1.0.0',
    [],
    needs('configuration', 'egg'),
  );
  await depot.publish('Configuration', 'egg:v1.0.0', [], needs('configuration', 'hen'));
  await depot.publish('Function', 'old:v1.0.0');
  await add(
    'no version of the dependency',
    'Configuration',
    'eager:v1.0.0',
    [],
    needs('function', 'old', '>=2'),
  );
  await add(
    'does not meet the constraint ">=2"',
    'Configuration',
    'picky:v1.0.0',
    [],
    needs('provider', 'good', '>=2'),
  );
  await add('needs Crossplane ">=v9.0.0"', 'Provider', 'future:v1.0.0', [], {
    crossplane: { version: '>=v9.0.0' },
  });
  await add(`belongs to Provider ${rig.id}-good`, 'Provider', 'rival:v1.0.0', [
    depot.crd('Other'),
    depot.crd('Thing'),
  ]);
  const invalid = depot.crd('Invalid');
  await add(/invalids.*is invalid/, 'Provider', 'invalid:v1.0.0', [
    depot.crd('Valid'),
    { ...invalid, spec: { ...invalid.spec, versions: [{ name: 'v1' }] } },
  ]);

  await rig.apply(bad.map(([pkg]) => pkg));
  await depot.install(
    await depot.publish('Configuration', 'late:v1.0.0', [rig.xrd()], needs('provider', 'good')),
  );
  for (const [pkg, cause] of bad) await depot.unhealthy(pkg, cause);
  expect(conditionOf(await rig.get(good), 'Healthy')?.status).toBe('True');
  expect(await rig.get(depot.crdRef('Other'))).toBeUndefined();

  const all = [...bad.map(([pkg]) => pkg), depot.packageOf('Configuration', 'egg:')];
  for (const pkg of all) await rig.delete(pkg);
  // Of a cycle, the one that goes first is a missing dependency of the other for a moment.
  await rig.gone(
    ...bad.map(([pkg]) => pkg).filter(({ metadata }) => !metadata.name.endsWith('-hen')),
    depot.crdRef('Valid'),
  );
  await rig.condition(depot.crdRef('Thing'), 'Established');
});
