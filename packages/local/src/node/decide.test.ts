import { conditionOf, type KubeObject } from '@leafward/model';
import { expect, test } from 'vitest';
import { decide, type Observed, type PodState, statusOf } from './decide.ts';
import { podSpecOf, sourcesOf } from './decide-pod.ts';
import { type Deployment, runsPackage } from './deployment.ts';

const owner = { apiVersion: 'pkg.crossplane.io/v1', kind: 'ProviderRevision', uid: 'r1', controller: true };
const deployment = (container = {}, pod = {}) =>
  ({
    metadata: { name: 'cloud-1', namespace: 'system', generation: 4, ownerReferences: [owner] },
    spec: {
      template: {
        metadata: { labels: { 'a.io/b': 'cloud' } },
        spec: { containers: [{ name: 'main', image: 'a.io/cloud:v1', ...container }], ...pod },
      },
    },
  }) as unknown as Deployment;

const OBJECTS: Record<string, object> = {
  'ServiceAccount default': {
    metadata: { name: 'default', uid: 'u1' },
    imagePullSecrets: [{ name: 'login' }],
  },
  'Secret keys': { data: { id: btoa('$(A)'), key: btoa('k') } },
  'ConfigMap settings': { data: { region: 'eu' } },
};

/** Finds only what `sourcesOf` names, as the controller's caches do. */
function specOf(given: Deployment) {
  const named = sourcesOf(given).map((source) => source.join(' '));
  return podSpecOf(given, (...source) =>
    named.includes(source.join(' ')) ? (OBJECTS[source.join(' ')] as KubeObject) : undefined,
  );
}

const field = (fieldPath: string) => ({ fieldRef: { fieldPath } });

test('variables and arguments are worked out as a kubelet does', () => {
  const { process, leftOut } = specOf(
    deployment({
      args: ['--region=$(X_region)', '$$(A)', '$(NONE)'],
      envFrom: [
        { prefix: 'X_', configMapRef: { name: 'settings' } },
        { secretRef: { name: 'none', optional: true } },
      ],
      env: [
        { name: 'A', value: '$(B)' },
        { name: 'B', valueFrom: field("metadata.labels['a.io/b']") },
        { name: 'C', value: '$(B)/$(A)' },
        { name: 'D', valueFrom: { secretKeyRef: { name: 'keys', key: 'id' } } },
        { name: 'E', valueFrom: field('metadata.namespace') },
        { name: 'F', valueFrom: field('spec.nodeName') },
        { name: 'G' },
      ],
    }),
  );
  expect(process.args).toEqual(['--region=eu', '$(A)', '$(NONE)']);
  expect(process.env).toEqual({
    X_region: 'eu',
    A: '$(B)',
    B: 'cloud',
    C: 'cloud/$(B)',
    D: '$(A)',
    E: 'system',
    G: '',
  });
  expect(leftOut).toEqual(['the variable F']);
});

test("it gets its volumes, its account's token and pull secrets, and the container's user", () => {
  const volumes = [
    { name: 'a', secret: { secretName: 'keys', items: [{ key: 'key', path: 'in/key' }] } },
    { name: 'b', emptyDir: {} },
  ];
  const volumeMounts = ['a', 'b'].map((name) => ({ name, mountPath: `/${name}` }));
  const pod = { volumes, securityContext: { runAsUser: 1, runAsGroup: 2 } };
  expect(specOf(deployment({ volumeMounts, securityContext: { runAsUser: 3 } }, pod))).toMatchObject({
    mounts: [
      { path: '/a', files: { 'in/key': btoa('k') } },
      { path: '/b', files: undefined },
    ],
    account: { name: 'default', uid: 'u1' },
    pullSecrets: ['login'],
    process: { user: 3, group: 2 },
  });
  expect(specOf(deployment({}, { automountServiceAccountToken: false })).account).toBeUndefined();
});

test.each([
  ['ServiceAccount other does not exist', {}, { serviceAccountName: 'other' }],
  ['Secret none does not exist', { envFrom: [{ secretRef: { name: 'none' } }] }, {}],
  [
    'Secret keys has no key x',
    { env: [{ name: 'A', valueFrom: { secretKeyRef: { name: 'keys', key: 'x' } } }] },
    {},
  ],
  [
    'volume a is no secret',
    { volumeMounts: [{ name: 'a', mountPath: '/a' }] },
    { volumes: [{ name: 'a', hostPath: { path: '/' } }] },
  ],
])('no pod starts when %s', (message, container, pod) => {
  expect(() => specOf(deployment(container, pod))).toThrow(message);
});

test("only a revision's Deployment is run", () => {
  const ownedBy = (other: object) =>
    runsPackage({ metadata: { ownerReferences: [{ ...owner, ...other }] } } as KubeObject);
  expect([{}, { controller: false }, { apiVersion: 'example.org/v1' }].map(ownedBy)).toEqual([
    true,
    false,
    false,
  ]);
});

const spec = specOf(deployment());
const other = { ...spec, image: 'a.io/cloud:v2' };
const ready = { spec, state: { phase: 'Ready' } } as const;
const failed = (failures: number) => ({
  spec,
  state: { phase: 'Failed', message: 'it stopped', at: 0, failures } as PodState,
});

test.each<{ rule: string; given: Partial<Observed>; want: object }>([
  { rule: 'starts a pod', given: { wanted: spec }, want: { type: 'start', spec } },
  { rule: 'leaves one that runs', given: { wanted: { ...spec }, pod: ready }, want: { type: 'keep' } },
  {
    rule: 'replaces one after a change',
    given: { wanted: other, pod: ready },
    want: { type: 'start', spec: other },
  },
  { rule: 'stops one that is not wanted', given: { pod: ready }, want: { type: 'stop' } },
  { rule: 'lets one outlast its Secret', given: { wanted: 'no Secret', pod: ready }, want: { type: 'keep' } },
  { rule: 'backs off', given: { wanted: spec, pod: failed(3) }, want: { type: 'keep', retryInMs: 3_000 } },
  {
    rule: 'backs off only so far',
    given: { wanted: spec, pod: failed(99) },
    want: { type: 'keep', retryInMs: 29_000 },
  },
  {
    rule: 'tries again',
    given: { wanted: spec, pod: failed(1) },
    want: { type: 'start', spec, after: failed(1).state },
  },
  {
    rule: 'tries a change at once',
    given: { wanted: other, pod: failed(9) },
    want: { type: 'start', spec: other },
  },
])('$rule', ({ given, want }) => {
  expect(decide({ now: 1_000, ...given })).toEqual(want);
});

test.each<[Partial<Observed>, object]>([
  [{ wanted: spec, pod: ready }, { status: 'True' }],
  [{}, { status: 'True' }],
  [
    { wanted: spec, pod: failed(1) },
    { status: 'False', message: 'it stopped' },
  ],
  [{ wanted: 'no Secret' }, { status: 'False', message: 'no Secret' }],
])('the status says whether it is available, and why not: %#', (given, want) => {
  const status = statusOf(deployment(), { now: 0, ...given });
  expect(status.observedGeneration).toBe(4);
  expect(conditionOf({ status }, 'Available')).toMatchObject(want);
});
