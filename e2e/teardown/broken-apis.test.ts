import { CRD, NAMESPACE } from '@leafward/model';
import { crd } from '../rig/builders.ts';
import { expect, test } from '../rig/index.ts';
import { nameOf, report } from './platform.ts';

const NOWHERE = { namespace: 'default', name: 'no-such-service' };

/** A namespaced kind that is stored at v1. After `fail`, it is served at v2 through a webhook that does not exist. */
async function breakable(rig, kind) {
  const type = await rig.crd({ apiVersion: `parts.${rig.group}/v1`, kind, namespaced: true });
  const { metadata, spec } = crd(type);
  const [v1] = spec.versions;
  const webhook = { conversionReviewVersions: ['v1'], clientConfig: { service: NOWHERE } };
  const versions = [
    { ...v1, served: false },
    { ...v1, name: 'v2', storage: false },
  ];
  async function fail() {
    await rig.patch(
      { ...CRD, name: metadata.name },
      { spec: { versions, conversion: { strategy: 'Webhook', webhook } } },
    );
    await rig.eventually(() =>
      rig.client.discovery.resolve({ ...type, apiVersion: `parts.${rig.group}/v2` }),
    );
  }
  return { object: { ...type, metadata: { name: 'one', namespace: rig.namespace } }, fail };
}

// An API that is down keeps every namespace of a cluster, so this has a control plane of its own.
test('the commands name an API that does not answer, and go on without it', async ({ rig: shared }) => {
  const rig = await shared.privatePlane();
  const controller = await rig.controller();
  const [composed, unrelated] = await Promise.all([breakable(rig, 'Part'), breakable(rig, 'Stranger')]);
  const api = await rig.api({ resources: { part: composed.object } });
  const claim = await rig.apply(api.claim('shop'));
  await rig.composedOf(await rig.compositeOf(claim));
  await rig.apply(unrelated.object);
  const empty = await rig.apply({ ...NAMESPACE, metadata: { name: 'empty' } });
  const uninstall = (...args) => rig.leafward(['uninstall', ...args]);

  await Promise.all([composed.fail(), unrelated.fail()]);
  const service = await rig.apply({
    apiVersion: 'apiregistration.k8s.io/v1',
    kind: 'APIService',
    metadata: { name: 'v1.stats.example.org' },
    spec: {
      group: 'stats.example.org',
      version: 'v1',
      groupPriorityMinimum: 100,
      versionPriority: 100,
      insecureSkipTLSVerify: true,
      service: NOWHERE,
    },
  });
  await rig.condition(service, 'Available', 'False');
  await rig.delete(empty);
  await controller.stop();

  const [why, tree, plan, namespace, refused] = await Promise.all([
    rig.leafward(`why ${nameOf(claim)} -n ${rig.namespace}`),
    report(rig, `tree ${nameOf(claim)}`),
    report(rig, `plan delete ns/${rig.namespace}`),
    rig.leafward('why ns/empty'),
    uninstall('--yes'),
  ]);
  expect(why.stdout).toMatch(
    /Part: objects of this kind cannot be read: .*conversion[\s\S]*kubectl describe customresourcedefinition/,
  );
  expect(tree.root.children[0].children).toMatchObject([{ state: 'Unreadable' }]);
  expect(plan.blocked.map(({ object }) => object.kind)).toContain('Namespace');
  expect(plan.warnings.join()).toContain('kind Stranger, which cannot be read');
  expect(namespace.stdout).toMatch(
    /APIService v1.stats.example.org: is not available[\s\S]*kubectl delete apiservice/,
  );
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/kind Part\S+ may carry/) });

  await rig.patch(
    { ...CRD, name: `parts.parts.${rig.group}` },
    { spec: { conversion: { strategy: 'None', webhook: null } } },
  );
  await rig.eventually(() => rig.get(composed.object));
  expect(await uninstall('--yes')).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/^warning: skipped kind Stranger[^\n]*$/),
  });
});
