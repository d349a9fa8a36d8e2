import { controllerRefTo, neededBecause, SECRET } from '@leafward/model';
import { COLLECTOR_USER, expect, test } from '../rig/index.ts';
import { configMap, namespace, quiet, untouched } from './support.ts';

const PROVIDER = 'example.org/provider';
const NO_CHECK = [{ type: 'None' }];

/** A provider's namespaced kinds. The test plays the provider, by the finalizer on a Release. */
async function provider(rig) {
  const apiVersion = `charts.${rig.apiVersion}`;
  const [release, config, record] = await Promise.all(
    ['Release', 'ProviderConfig', 'ProviderConfigUsage'].map((kind) =>
      rig.crd({ apiVersion, kind, namespaced: true }),
    ),
  );
  const metadata = { namespace: rig.namespace };
  const credentials = { secretRef: { ...metadata, name: 'kubeconfig', key: 'kubeconfig' } };
  const providerConfigRef = { kind: 'ProviderConfig', name: 'remote' };
  return {
    release: {
      base: { ...release, metadata, spec: { providerConfigRef, forProvider: {} } },
      readinessChecks: NO_CHECK,
    },
    config: { ...config, metadata: { ...metadata, name: 'remote' }, spec: { credentials } },
    secret: { ...SECRET, metadata: { ...metadata, name: 'kubeconfig' } },
    async connect(resource) {
      await rig.addFinalizer(resource, PROVIDER);
      const { uid: name } = resource.metadata;
      const resourceRef = { ...release, name: resource.metadata.name };
      return rig.apply({
        ...record,
        metadata: { name, ownerReferences: [controllerRefTo(resource)] },
        providerConfigRef,
        resourceRef,
      });
    },
  };
}

const needed = (rig, ...objects) =>
  Promise.all(objects.map((object) => rig.until(object, (live) => !!neededBecause(live))));

const refusedTo = (rig, user, object) =>
  rig.eventually(() =>
    rig.audit
      .writesBy(user)
      .some(
        ({ objectRef, responseStatus }) =>
          objectRef.name === object.metadata.name && responseStatus.code === 403,
      ),
  );

test("a namespace's deletion leaves a resource its config, its Secret and its usage record", async ({
  rig,
}) => {
  const charts = await provider(rig);
  const api = await rig.api({ resources: { release: charts.release } });
  const [config, secret] = await rig.apply([charts.config, charts.secret]);
  const { composed } = await rig.provision(api.claim('shop'));
  const record = await charts.connect(composed.release);
  await needed(rig, config, secret);
  await rig.collectorKnows();

  const home = namespace(rig.namespace);
  const plan = JSON.parse((await rig.leafward(`plan delete namespace/${rig.namespace} -o json`)).stdout);
  expect(plan).toMatchObject({ refused: false, blocked: [] });
  await rig.delete(home);
  await rig.deleting(composed.release);
  await rig.until(home, ({ status }) =>
    /still needed: Release.*by way of ProviderConfig/.test(JSON.stringify(status)),
  );
  await needed(rig, record);
  await rig.delete(composed.release, 'Foreground');
  await refusedTo(rig, COLLECTOR_USER, record);
  await untouched(rig, config, secret, record);
  expect((await rig.leafward(`why secret/kubeconfig -n ${rig.namespace}`)).stdout).toContain(
    composed.release.metadata.name,
  );

  await rig.removeFinalizer(composed.release, PROVIDER);
  await rig.gone(composed.release, config, secret, record, home);
});

test('the collector cannot take a Secret whose owner is gone, but a person can replace it', async ({
  rig,
}) => {
  const charts = await provider(rig);
  const api = await rig.api({ resources: { config: charts.config, release: charts.release } });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  await charts.connect(composed.release);
  await needed(rig, await rig.apply(charts.secret));
  await rig.delete(charts.secret);

  const writer = await rig.apply(configMap('writer'));
  const metadata = { ...charts.secret.metadata, ownerReferences: [controllerRefTo(writer)] };
  const secret = await rig.apply({ ...charts.secret, metadata });
  await needed(rig, secret);
  await rig.collectorKnows();
  await rig.delete(writer);
  await refusedTo(rig, COLLECTOR_USER, secret);
  await quiet(rig);
  // Its own tree's teardown keeps the config, with no mark.
  expect(neededBecause(await rig.get(composed.config))).toBeUndefined();

  await rig.delete(claim);
  await rig.deleting(composed.release);
  await untouched(rig, secret);
  await rig.removeFinalizer(composed.release, PROVIDER);
  await rig.gone(composite, secret);
});

test("a composed Secret waits for a resource that needs it by way of someone's own config", async ({
  rig,
}) => {
  const charts = await provider(rig);
  const api = await rig.api({ resources: { secret: charts.secret, release: charts.release } });
  const config = await rig.apply(charts.config);
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  await charts.connect(composed.release);
  await needed(rig, composed.secret);
  const plan = await rig.leafward(`plan delete apps.${rig.group}/shop -n ${rig.namespace} -o json`);
  expect(JSON.parse(plan.stdout)).toMatchObject({ refused: false, blocked: [] });

  await rig.delete(claim);
  expect((await rig.blocked(composite, 'InUse')).message).toContain('still needed: Release');
  await untouched(rig, composed.secret);
  await rig.removeFinalizer(composed.release, PROVIDER);
  await rig.gone(composed.secret, composite);
  await rig.until(config, ({ metadata }) => !metadata.labels && !metadata.annotations);
});

test("a claim's connection Secret outlasts the claim while a config in use reads it", async ({ rig }) => {
  const charts = await provider(rig);
  const connectionDetails = [{ name: 'kubeconfig', type: 'FromValue', value: 'k' }];
  const clusters = await rig.api({
    kind: 'Cluster',
    resources: { note: { base: configMap(undefined, { namespace: rig.namespace }), connectionDetails } },
    composition: { spec: { writeConnectionSecretsToNamespace: rig.namespace } },
  });
  const apps = await rig.api({ resources: { release: charts.release } });
  await rig.apply(charts.config);
  const cluster = await rig.provision(
    clusters.claim('main', { writeConnectionSecretToRef: { name: 'kubeconfig' } }),
  );
  const app = await rig.provision(apps.claim('shop'));
  const [secret] = await needed(rig, charts.secret);
  await rig.delete(cluster.claim);
  await rig.gone(cluster.claim, cluster.composite);
  await untouched(rig, secret);
  await rig.delete(app.claim);
  await rig.gone(secret);
});
