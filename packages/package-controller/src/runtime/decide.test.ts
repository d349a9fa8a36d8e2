import {
  ANNOTATION,
  applyMergePatch,
  CRD,
  controllerRefTo,
  type JsonObject,
  type KubeObject,
  keyOf,
  type Manifest,
  refKey,
  timestamp,
} from '@leafward/model';
import { DEPLOYMENT_RUNTIME_CONFIG, PACKAGE_TYPES, SERVICE_ACCOUNT } from '@leafward/model/api';
import { expect, test } from 'vitest';
import { inChargeOf, stateAnnotation } from '../state/revision.ts';
import { bundleOf, secretDataOf } from './certificates.ts';
import { decide } from './decide.ts';
import { issueAuthority, issueCertificate } from './issue.ts';
import type { Step } from './plan.ts';
import { hasWebhooks, withWebhooks } from './webhooks.ts';

const NOW = Date.now();
const YEAR_MS = 365 * 86_400_000;
const namespace = 'packages';
const [first, second] = await Promise.all([issueAuthority(NOW), issueAuthority(NOW)]);

const stored = (manifest: Manifest): KubeObject => ({
  ...manifest,
  metadata: { ...manifest.metadata, uid: `uid-${keyOf(manifest)}`, resourceVersion: '1', generation: 1 },
});

/** One package, and a cluster in which each plan is carried out. */
class World {
  readonly objects = new Map<string, KubeObject>();
  readonly type;
  readonly pkg: KubeObject;
  authority = first;
  now = NOW;

  constructor(type: 'Provider' | 'Function' = 'Provider') {
    this.type = PACKAGE_TYPES[type === 'Provider' ? 0 : 1];
    this.pkg = stored({ apiVersion: this.type.package.apiVersion, kind: type, metadata: { name: 'cloud' } });
    this.revise('cloud-1');
  }

  put(manifest: Manifest): KubeObject {
    const object = stored(JSON.parse(JSON.stringify(manifest)));
    this.objects.set(keyOf(object), object);
    return object;
  }

  all = (kind: string) => [...this.objects.values()].filter((object) => object.kind === kind);

  get(kind: string, name: string): KubeObject {
    const object = this.all(kind).find(({ metadata }) => metadata.name === name);
    if (!object) throw new Error(`no ${kind} ${name}`);
    return object;
  }

  patch = (kind: string, name: string, patch: JsonObject) =>
    this.put(applyMergePatch(this.get(kind, name), patch));

  /** Puts a revision in charge, with its objects installed. */
  revise(name: string, patch: JsonObject = {}): KubeObject {
    const { apiVersion, kind } = this.type.revision;
    const [old] = this.all(kind);
    if (old) this.patch(kind, old.metadata.name, { spec: { desiredState: 'Inactive' } });
    const annotations = stateAnnotation({ fallback: old?.metadata.name });
    const spec = {
      desiredState: 'Active',
      image: 'registry.example.org/acme/cloud:v1',
      tlsServerSecretName: 'cloud-tls-server',
      tlsClientSecretName: this.type.name === 'Provider' ? 'cloud-tls-client' : undefined,
    };
    const status = {
      conditions: [{ type: 'RevisionHealthy', status: 'True', observedGeneration: 1 }],
      objectRefs: [{ ...CRD, name: 'things.cloud.example.org' }],
    };
    const metadata = { name, annotations, labels: { 'pkg.crossplane.io/package': 'cloud' } };
    return this.put(applyMergePatch({ apiVersion, kind, metadata, spec, status }, patch));
  }

  configure(spec: JsonObject): void {
    const { apiVersion, kind } = DEPLOYMENT_RUNTIME_CONFIG;
    this.put({ apiVersion, kind, metadata: { name: 'default' }, spec });
  }

  makeAvailable(name: string, agoMs: number): void {
    const lastTransitionTime = timestamp(new Date(this.now - agoMs));
    this.patch('Deployment', name, {
      status: { conditions: [{ type: 'Available', status: 'True', lastTransitionTime }] },
    });
  }

  plan() {
    const { type, pkg, authority, now } = this;
    const revisions = this.all(type.revision.kind);
    const revision = inChargeOf(revisions);
    const webhooks = [...this.objects.values()].filter(hasWebhooks);
    const isOwn = ({ metadata }: KubeObject) =>
      revisions.some((it) => it.metadata.uid === metadata.ownerReferences?.[0]?.uid);
    return decide({
      ...{ type, pkg, revisions, namespace, now, imageConfigs: [] },
      deployments: this.all('Deployment').filter(isOwn),
      running: revision && { revision, authority, webhooks, providers: revisions },
      find: (ref) => this.objects.get(refKey(ref)),
    });
  }

  /** Gives the steps that changed something. */
  async run(): Promise<string[]> {
    const done = [];
    for (const step of this.plan().steps) {
      const { kind, metadata } = 'object' in step ? step.object : step.manifest;
      const before = JSON.stringify([...this.objects]);
      await this.#perform(step);
      if (JSON.stringify([...this.objects]) !== before) done.push(`${step.do} ${kind} ${metadata.name}`);
    }
    return done;
  }

  async #perform(step: Step): Promise<unknown> {
    if (step.do === 'delete') return this.objects.delete(keyOf(step.object));
    if (step.do === 'patch') return this.put(applyMergePatch(step.object, step.patch));
    const data =
      step.do === 'issue'
        ? secretDataOf(await issueCertificate(this.authority, step.purpose, this.now), this.authority)
        : undefined;
    return this.put(
      applyMergePatch(this.objects.get(keyOf(step.manifest)) ?? step.manifest, { ...step.manifest, data }),
    );
  }
}

async function running(type?: 'Provider' | 'Function') {
  const world = new World(type);
  await world.run();
  world.makeAvailable('cloud-1', 0);
  return world;
}

const podOf = (world: World, name = 'cloud-1') => world.get('Deployment', name).spec.template;
const withPod = (spec: JsonObject) => ({ deploymentTemplate: { spec: { template: { spec } } } });

test('a provider gets what it needs before its pod, and a second pass changes nothing', async () => {
  const world = new World();
  expect(await world.run()).toEqual([
    'merge Service cloud',
    'issue Secret cloud-tls-client',
    'issue Secret cloud-tls-server',
    'create ServiceAccount cloud-1',
    'create ClusterRole crossplane:provider:cloud-1:aggregate-to-edit',
    'create ClusterRole crossplane:provider:cloud-1:aggregate-to-view',
    'create ClusterRole crossplane:provider:cloud-1:system',
    'merge Deployment cloud-1',
    'create ClusterRoleBinding crossplane:provider:cloud-1:system',
  ]);
  expect(await world.run()).toEqual([]);
});

const refusals: { rule: string; given(world: World): unknown; says?: string }[] = [
  {
    rule: "the package's objects are not installed",
    given: (it) => it.patch('ProviderRevision', 'cloud-1', { status: null }),
  },
  {
    rule: 'the revision is paused',
    given: (it) =>
      it.patch('ProviderRevision', 'cloud-1', { metadata: { annotations: { [ANNOTATION.paused]: 'true' } } }),
  },
  {
    rule: 'its runtime config is missing',
    given: (it) => it.patch('ProviderRevision', 'cloud-1', { spec: { runtimeConfigRef: { name: 'big' } } }),
    says: 'DeploymentRuntimeConfig big does not exist',
  },
  {
    rule: 'it has a ControllerConfig',
    given: (it) =>
      it.patch('ProviderRevision', 'cloud-1', { spec: { controllerConfigRef: { name: 'old' } } }),
    says: 'Leafward reads no ControllerConfig',
  },
  {
    rule: "the Service's name is taken",
    given: (it) => it.put({ apiVersion: 'v1', kind: 'Service', metadata: { name: 'cloud', namespace } }),
    says: 'Service packages/cloud belongs to someone else',
  },
];

test.each(refusals)('nothing is written while $rule', ({ given, says }) => {
  const world = new World();
  given(world);
  const { steps, health } = world.plan();
  expect(steps).toEqual([]);
  expect(health?.condition.message).toEqual(says && expect.stringContaining(says));
});

test('the old provider stops and loses its rights before the new one starts', async () => {
  const world = await running();
  world.revise('cloud-2');
  expect((await world.run()).slice(-4)).toEqual([
    'delete Deployment cloud-1',
    'patch ClusterRoleBinding crossplane:provider:cloud-1:system',
    'merge Deployment cloud-2',
    'create ClusterRoleBinding crossplane:provider:cloud-2:system',
  ]);
  expect(world.get('Secret', 'cloud-tls-server').metadata.ownerReferences).toMatchObject([
    { name: 'cloud-2' },
  ]);
});

test("the old provider runs on while the new one's objects are not installed", async () => {
  const world = await running();
  world.revise('cloud-2', { status: null });
  expect(await world.run()).toEqual([]);
});

test('the old function serves until the new one has stayed up', async () => {
  const world = await running('Function');
  const selected = () => world.get('Service', 'cloud').spec.selector['pkg.crossplane.io/revision'];
  world.revise('cloud-2');
  await world.run();
  world.makeAvailable('cloud-2', 2_000);
  expect([await world.run(), selected(), world.plan().health?.condition.status]).toEqual([
    [],
    'cloud-1',
    'False',
  ]);
  world.now += 10_000;
  expect(await world.run()).toEqual(['merge Service cloud', 'delete Deployment cloud-1']);
  expect([selected(), world.plan().health?.condition.status]).toEqual(['cloud-2', 'True']);
});

test('a Deployment with a fixed name is made again, since its selector cannot change', async () => {
  const world = new World('Function');
  world.configure({ deploymentTemplate: { metadata: { name: 'fixed' } } });
  await world.run();
  world.revise('cloud-2');
  expect((await world.run()).slice(-2)).toEqual(['delete Deployment fixed', 'merge Deployment fixed']);
});

test('with no revision in charge, the pod stops', async () => {
  const world = await running('Function');
  world.patch('FunctionRevision', 'cloud-1', { spec: { desiredState: 'Inactive' } });
  expect(await world.run()).toEqual(['delete Deployment cloud-1']);
});

test('what a runtime config no longer says goes', async () => {
  const world = new World();
  const containers = [{ name: 'proxy' }, { name: 'package-runtime', args: ['--debug'] }];
  world.configure(withPod({ nodeSelector: { pool: 'a' }, containers }));
  await world.run();
  expect(podOf(world).spec).toMatchObject({
    nodeSelector: { pool: 'a' },
    containers: containers.toReversed(),
  });
  world.configure({});
  await world.run();
  expect(podOf(world)).toEqual(podOf(await running()));
});

test('a pod of another release of Crossplane stays as it is until its settings change', async () => {
  const world = await running();
  const selector = { 'pkg.crossplane.io/provider': 'provider-cloud' };
  world.patch('Deployment', 'cloud-1', {
    metadata: { annotations: null },
    spec: {
      selector: { matchLabels: selector },
      template: { spec: { containers: [{ name: 'package-runtime' }] } },
    },
  });
  const before = podOf(world);
  await world.run();
  await world.run();
  expect(podOf(world)).toEqual(before);
  world.configure(withPod({ priorityClassName: 'high' }));
  await world.run();
  expect(podOf(world)).toMatchObject({ metadata: { labels: selector }, spec: { priorityClassName: 'high' } });
  expect(world.get('Service', 'cloud').spec.selector).toMatchObject(selector);
});

test.each([
  { rule: 'is left to its maker', controller: undefined, owners: [] },
  {
    rule: 'is shared with the package that has it',
    controller: 'other-1',
    owners: ['other-1 true', 'cloud-1 false'],
  },
])('a service account that exists $rule', async ({ controller, owners }) => {
  const world = new World();
  world.configure({ serviceAccountTemplate: { metadata: { name: 'shared' } } });
  const other =
    controller && stored({ ...world.get('ProviderRevision', 'cloud-1'), metadata: { name: controller } });
  const metadata = { name: 'shared', namespace, ownerReferences: other ? [controllerRefTo(other)] : [] };
  world.put({ ...SERVICE_ACCOUNT, metadata, imagePullSecrets: [{ name: 'theirs' }] });
  world.put({
    ...SERVICE_ACCOUNT,
    metadata: { name: 'crossplane', namespace },
    imagePullSecrets: [{ name: 'mirror' }],
  });
  await world.run();
  const account = world.get('ServiceAccount', 'shared');
  expect(account.metadata.ownerReferences?.map(({ name, controller }) => `${name} ${controller}`)).toEqual(
    owners,
  );
  expect(account.imagePullSecrets).toEqual([{ name: 'theirs' }, { name: 'mirror' }]);
  expect(await world.run()).toEqual([]);
});

test.each([
  {
    when: 'they are about to end',
    change: (world: World) => Object.assign(world, { now: NOW + 9.5 * YEAR_MS }),
  },
  {
    when: 'the authority has changed',
    change: (world: World) => Object.assign(world, { authority: second }),
  },
])('certificates are made again, trusted and loaded when $when', async ({ change }) => {
  const world = await running();
  const caBundle = world.get('Secret', 'cloud-tls-server').data['tls.crt'];
  const crd = { ...CRD, metadata: { name: 'things' }, spec: { conversion: { strategy: 'Webhook' } } };
  world.put(withWebhooks(crd, { packageName: 'cloud', namespace, caBundle }));
  expect(await world.run()).toEqual([]);
  change(world);
  expect(await world.run()).toEqual([
    'patch CustomResourceDefinition things',
    'issue Secret cloud-tls-client',
    'issue Secret cloud-tls-server',
    'patch Deployment cloud-1',
  ]);
  expect(world.get(CRD.kind, 'things').spec.conversion.webhook.clientConfig.caBundle).toBe(
    bundleOf(world.authority),
  );
  expect(podOf(world).metadata.annotations).toHaveProperty([ANNOTATION.renewedAt]);
  expect(await world.run()).toEqual([]);
});

test("a provider gets its family's kinds, and neither a stranger's nor Kubernetes' own", async () => {
  const world = new World();
  const member = (publisher: string, ...names: string[]) => ({
    metadata: { labels: { 'pkg.crossplane.io/provider-family': 'cloud' } },
    spec: { image: `registry.example.org/${publisher}/cloud:v1` },
    status: { objectRefs: names.map((name) => ({ ...CRD, name })) },
  });
  const own = world.patch(
    'ProviderRevision',
    'cloud-1',
    member('acme', 'things.example.org', 'roles.rbac.authorization.k8s.io'),
  );
  for (const [name, plural] of [
    ['acme', 'configs'],
    ['stranger', 'vaults'],
  ] as const) {
    const other = applyMergePatch(own, member(name, `${plural}.example.org`));
    world.put(applyMergePatch(other, { metadata: { name }, spec: { desiredState: 'Inactive' } }));
  }
  await world.run();
  expect(world.get('ClusterRole', 'crossplane:provider:cloud-1:aggregate-to-view').rules).toMatchObject([
    { apiGroups: ['example.org'], resources: ['configs', 'configs/status', 'things', 'things/status'] },
  ]);
});

test("a role as Crossplane's RBAC manager keeps it is left alone", async () => {
  const world = await running();
  const metadata = { labels: { 'rbac.leafward.dev/aggregate-to-leafward': null } };
  world.patch('ClusterRole', 'crossplane:provider:cloud-1:aggregate-to-edit', { metadata });
  expect(await world.run()).toEqual([]);
});
