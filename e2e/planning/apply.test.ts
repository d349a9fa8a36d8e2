import { ANNOTATION, conditionOf, SECRET } from '@leafward/model';
import { rolloutRecord } from '@leafward/model/api';
import { ownMachine, runnable } from '../images/runnable.ts';
import { openDepot } from '../packages/depot.ts';
import { WRITE_VERBS } from '../rig/audit.ts';
import { expect, test } from '../rig/index.ts';
import { meta, startRegistry } from '../rig/registry.ts';
import { changesIn, expectAsPlanned, fileOf, outlineOf, planOf } from './oracle.ts';

const RBAC = 'rbac.authorization.k8s.io';
const ADMISSION = 'admissionregistration.k8s.io/v1';
const from = (source, target, more = {}) => ({ fromFieldPath: source, toFieldPath: target, ...more });
const inNamespace = from('spec.claimRef.namespace', 'metadata.namespace');
const configMap = (data, rest = {}) => ({
  base: { apiVersion: 'v1', kind: 'ConfigMap', data, ...rest },
  patches: [inNamespace],
});
const sized = (cloud, size) => cloud.thing({ forProvider: { size } });
const provisionAll = (rig, claims) => Promise.all(claims.map((claim) => rig.provision(claim)));
const kindsOf = (rig, api, cloud) => [
  api.claimKind,
  api.compositeKind,
  { apiVersion: cloud.apiVersion, kind: 'Thing' },
  ...['ConfigMap', 'Secret', 'Service'].map((kind) => ({ apiVersion: 'v1', kind, namespace: rig.namespace })),
];
const command = async (rig, objects, flags = '', user = rig) =>
  user.leafward(`plan apply -n ${rig.namespace} -f ${await fileOf(rig, objects)} ${flags}`.trim());

async function userWith(rig, name, rules) {
  const user = await rig.user(name);
  const metadata = { name: `${name}-${rig.id}` };
  await rig.apply([
    { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata, rules },
    {
      apiVersion: `${RBAC}/v1`,
      kind: 'ClusterRoleBinding',
      metadata,
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', ...metadata },
      subjects: [{ apiGroup: RBAC, kind: 'User', ...metadata }],
    },
  ]);
  await rig.eventually(() =>
    user.client.list({ apiVersion: 'apiextensions.crossplane.io/v1', kind: 'Composition' }),
  );
  return user;
}

test('a renamed database and a dropped Service show before they land, once for the fleet, and nothing is stored', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const service = {
    base: { apiVersion: 'v1', kind: 'Service', spec: { ports: [{ port: 80 }] } },
    patches: [inNamespace],
  };
  const api = await rig.api({ resources: { db: cloud.thing(), service, cache: sized(cloud, 1) } });
  const names = Array.from({ length: 14 }, (_, i) => `app${i}`);
  const [pinned, paused, guarded] = await provisionAll(
    rig,
    names.map((name) => api.claim(name)),
  );
  await rig.apply(api.claim('app0', { compositionUpdatePolicy: 'Manual' }));
  await rig.until(pinned.composite, ({ spec }) => spec.compositionUpdatePolicy === 'Manual');
  await rig.patch(paused.composite, { metadata: { annotations: { [ANNOTATION.paused]: 'true' } } });
  await rig.patch(guarded.composed.db, { metadata: { annotations: { [ANNOTATION.protected]: 'true' } } });
  const resources = { database: cloud.thing(), cache: sized(cloud, 2) };
  const edit = (annotations) => rig.composition({ resources, metadata: { annotations } });

  const planner = await userWith(rig, 'planner', [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }]);
  const careful = await command(rig, edit({}), '--fail-on destroy', planner);
  expect(careful).toMatchObject({ exitCode: 0, stderr: '' });
  expect(careful.stdout).toMatch(
    /12 composites alike.*\n +! withheld +db: Thing.*\n.*nobody asked.*\n +- removed +service: Service/,
  );
  expect(careful.stdout).toMatch(
    /~ changed +cache: Thing \S+\n +~ spec.forProvider.size: 1 → 2\n +\+ created +database: Thing/,
  );
  expect(careful.stdout).toContain(
    `leaves out 1 composite, pinned to another revision: XApp ${pinned.composite.metadata.name}`,
  );
  expect(careful.stdout).toContain(`leaves out 1 composite, paused: XApp ${paused.composite.metadata.name}`);
  expect(careful.stdout).toContain('- spec.pipeline[step=resources].input.resources[name=db]\n');
  expect(careful.stdout).toContain(
    `If database is its new name, annotate that with ${ANNOTATION.renamedFrom}: db.`,
  );
  expect(careful.stdout).toContain('Plan: 12 withheld, 12 removed, 13 changed, 12 created.');

  const unreadable = await command(rig, edit({ [ANNOTATION.rollout]: '1,ten' }), '--fail-on withhold');
  expect(unreadable).toMatchObject({
    exitCode: 3,
    stdout: expect.stringMatching(/its rollouts halt: .*expected counts/),
  });

  const bold = edit({ [ANNOTATION.prune]: 'db' });
  const failed = await command(rig, bold, '--fail-on destroy -o markdown', planner);
  expect(failed).toMatchObject({ exitCode: 3, stderr: 'leafward: --fail-on destroy: 11 destroyed' });
  expect(failed.stdout).toMatch(/^### Plan: 11 destroyed, 1 withheld/);

  const writes = rig.audit
    .events()
    .filter(({ user, verb }) => user.username === `planner-${rig.id}` && WRITE_VERBS.includes(verb));
  const tried = writes.filter(({ objectRef }) => objectRef.resource !== 'selfsubjectrulesreviews');
  expect(tried.length).toBeGreaterThan(0);
  expect(
    tried.filter(({ verb, requestURI }) => verb === 'delete' || !requestURI.includes('dryRun=All')),
  ).toEqual([]);

  const plan = await expectAsPlanned(rig, kindsOf(rig, api, cloud), bold);
  expect(outlineOf(plan)).toEqual([
    ['destroyed db', 'removed service', 'changed cache', 'created database'],
    ['withheld db', 'removed service', 'changed cache', 'created database'],
  ]);
  expect(plan.groups[1].composites[0].changes[0].note).toContain(ANNOTATION.protected);
});

test('an immutable field, admission and a failing render are each refused, with the cause', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const frozen = (mode) => configMap({ mode }, { immutable: true });
  const db = (size) => ({ base: sized(cloud, size), patches: [from('spec.tier', 'spec.forProvider.tier')] });
  const api = await rig.api({ resources: { settings: frozen('a'), db: db(1) } });
  const [shop] = await provisionAll(rig, [
    api.claim('shop', { tier: 'free' }),
    api.claim('blog', { tier: 'paid' }),
  ]);
  const metadata = { name: `sizes-${rig.id}` };
  const resourceRules = [
    { apiGroups: [`cloud.${rig.group}`], apiVersions: ['*'], operations: ['UPDATE'], resources: ['things'] },
  ];
  const expression = "object.spec.forProvider.tier != 'free' || object.spec.forProvider.size < 5";
  await rig.apply([
    {
      apiVersion: ADMISSION,
      kind: 'ValidatingAdmissionPolicy',
      metadata,
      spec: {
        matchConstraints: { resourceRules },
        validations: [{ expression, message: 'too large for the free tier' }],
      },
    },
    {
      apiVersion: ADMISSION,
      kind: 'ValidatingAdmissionPolicyBinding',
      metadata,
      spec: { policyName: metadata.name, validationActions: ['Deny'] },
    },
  ]);
  const probe = { type: 'merge', body: { spec: { forProvider: { size: 9 } } }, fieldManager: 'test' };
  await rig.eventually(() =>
    rig.client.dryRun({ ...shop.composed.db, ...shop.composed.db.metadata }, probe).then(
      () => false,
      () => true,
    ),
  );

  const refusalsOf = async (resources) =>
    changesIn(await planOf(rig, rig.composition({ resources })))
      .filter(({ outcome }) => outcome === 'refused')
      .map(({ resource, object, note }) => `${resource ?? object.kind}: ${note}`);
  expect(await refusalsOf({ settings: frozen('b'), db: db(1) })).toEqual(
    Array(2).fill(
      expect.stringMatching(/^settings: ConfigMap "\S+" is invalid: data: Forbidden: field is immutable/),
    ),
  );
  const map = { transforms: [{ type: 'map', map: { paid: 'large' } }] };
  const broken = { base: sized(cloud, 1), patches: [from('spec.tier', 'spec.forProvider.tier', map)] };
  expect(await refusalsOf({ settings: frozen('a'), db: broken })).toEqual([
    expect.stringMatching(/^XApp: pipeline step "resources".*none of the map's keys/),
  ]);
  const larger = { settings: frozen('a'), db: db(9) };
  expect(await refusalsOf(larger)).toEqual([
    expect.stringMatching(/^db: .*"shop-.*too large for the free tier/),
  ]);
  await expectAsPlanned(rig, kindsOf(rig, api, cloud), rig.composition({ resources: larger }));

  const misspelt = await planOf(rig, rig.composition({ resources: larger, spec: { pipline: [] } }));
  expect(misspelt.objects).toMatchObject([
    { outcome: 'refused', note: expect.stringMatching(/change\.yaml:1: .*pipline/) },
  ]);
});

test('a user who may not read or try part of the fleet is told that the plan is incomplete', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: sized(cloud, 1) } });
  await rig.provision(api.claim('shop'));
  const edit = rig.composition({ resources: { db: sized(cloud, 2) } });
  const all = (apiGroups, verbs = ['*']) => ({ apiGroups, resources: ['*'], verbs });
  const platform = all(['', 'apiextensions.crossplane.io', 'pkg.crossplane.io']);

  const cases = [
    ['outsider', [platform], `you may not list XApp.${rig.group}`, []],
    ['partial', [platform, all([rig.group])], `you may not list Thing.cloud.${rig.group}`, []],
    [
      'reader',
      [platform, all(['*'], ['get', 'list'])],
      `you may not patch Thing.cloud.${rig.group}`,
      [['changed db']],
    ],
  ];
  for (const [name, rules, cause, outline] of cases) {
    const { exitCode, stdout, stderr } = await command(
      rig,
      edit,
      '-o json --fail-on destroy',
      await userWith(rig, name, rules),
    );
    expect({ exitCode, stderr }).toEqual({
      exitCode: 3,
      stderr: 'leafward: --fail-on: the plan is incomplete',
    });
    expect(JSON.parse(stdout).incomplete).toEqual([expect.stringContaining(cause)]);
    expect(outlineOf(JSON.parse(stdout))).toEqual(outline);
  }
});

test("no Secret's value appears in any format", async ({ rig }) => {
  const cloud = await rig.provider();
  const values = [
    'from-provider-1',
    'old-literal-2',
    'new-literal-3',
    'old-file-4',
    'new-file-5',
    'old-claim-6',
    'new-claim-7',
  ];
  const [reported, oldLiteral, newLiteral, oldFile, newFile, oldClaim, newClaim] = values;
  cloud.behave('db', { secret: { password: reported } });
  const template = (format) => `
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: ${rig.namespace}
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: urls
    gotemplating.fn.crossplane.io/ready: "True"
data:
  {{- $password := dig "resources" "db" "connectionDetails" "password" "" .observed | b64dec }}
  url: {{ printf "${format}" $password | quote }}
  header: {{ printf "${format}" $password | b64enc | quote }}`;
  const composition = (literal, format, key) =>
    rig.composition({
      resources: {
        db: {
          base: cloud.thing({ writeConnectionSecretToRef: { name: 'db', namespace: rig.namespace } }),
          connectionDetails: [
            { name: key, type: 'FromConnectionSecretKey', fromConnectionSecretKey: 'password' },
          ],
        },
        login: {
          base: { ...SECRET, stringData: { literal } },
          patches: [inNamespace, from('spec.token', 'stringData.token')],
        },
      },
      steps: [
        {
          step: 'urls',
          functionRef: { name: 'function-go-templating' },
          input: {
            apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
            kind: 'GoTemplate',
            source: 'Inline',
            inline: { template: template(format) },
          },
        },
      ],
      spec: { writeConnectionSecretsToNamespace: rig.namespace },
    });
  const api = await rig.api({
    resources: { db: cloud.thing({ writeConnectionSecretToRef: { name: 'db', namespace: rig.namespace } }) },
  });
  const files = (literal, format, key, text, token) => [
    composition(literal, format, key),
    { ...SECRET, metadata: { name: 'loose' }, stringData: { text } },
    api.claim('shop', { token, writeConnectionSecretToRef: { name: 'shop' } }),
  ];
  await rig.apply(files(oldLiteral, 'a:%s@db', 'password', oldFile, oldClaim));
  const { composite } = await rig.provision(
    api.claim('shop', { token: oldClaim, writeConnectionSecretToRef: { name: 'shop' } }),
  );
  // The claim may have become Ready on the first revision, which has no such resource.
  const urls = await rig.eventually(async () => (await rig.composedOf(composite)).urls ?? false);
  await rig.until(urls, ({ data }) => data.url.includes(reported));
  await rig.until({ ...SECRET, name: 'shop' }, ({ data }) => !!data?.password);

  const change = files(newLiteral, 'bb:%s@db', 'pass', newFile, newClaim);
  const outputs = await Promise.all(
    ['text', 'json', 'yaml', 'markdown'].map((it) => command(rig, change, `-o ${it}`)),
  );
  const secrets = [...values, `a:${reported}@db`, `bb:${reported}@db`].flatMap((it) => [it, btoa(it)]);
  for (const { stdout, stderr, exitCode } of outputs) {
    expect(exitCode).toBe(0);
    expect(secrets.filter((it) => (stdout + stderr).includes(it))).toEqual([]);
  }
  for (const field of [
    'spec.token',
    'data.literal',
    'data.token',
    'data.url',
    'data.header',
    'data.text',
    'data.pass',
  ])
    expect(outputs[0].stdout).toContain(`${field}: (sensitive)`);
});

test("an XRD's new default and dropped field reach its claims and their resources", async ({ rig }) => {
  const cloud = await rig.provider();
  const schema = (properties) => ({ type: 'object', properties: { spec: { type: 'object', properties } } });
  const text = { type: 'string' };
  const patches = ['size', 'zone'].map((it) => from(`spec.${it}`, `spec.forProvider.${it}`));
  const api = await rig.api({
    schema: schema({ zone: text }),
    resources: { db: { base: cloud.thing(), patches } },
  });
  await rig.provision(api.claim('shop', { zone: 'a' }));

  const invalid = await planOf(rig, rig.xrd({ schema: schema({ zone: { ...text, enum: ['b'] } }) }));
  expect(invalid.warnings).toEqual([
    expect.stringMatching(/App \S+shop.*does not fit the new schema: spec.zone/),
  ]);
  const unfit = await planOf(rig, rig.xrd({ schema: schema({ zone: { default: 1, ...text } }) }));
  expect(unfit.objects).toMatchObject([
    { outcome: 'refused', note: expect.stringContaining('must be of type string') },
  ]);

  const plan = await expectAsPlanned(
    rig,
    kindsOf(rig, api, cloud),
    rig.xrd({ schema: schema({ size: { ...text, default: 'small' } }) }),
  );
  expect(outlineOf(plan)).toEqual([['changed App', 'changed XApp', 'changed db']]);
  expect(changesIn(plan)[2].fields).toMatchObject([
    { field: 'spec.forProvider.size', action: 'add', after: 'small' },
    { field: 'spec.forProvider.zone', action: 'remove', before: 'a' },
  ]);
});

test('a whole new API is planned before it exists, and --prune-from plans what the files have lost', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const claim = (name) => ({
    apiVersion: rig.apiVersion,
    kind: 'App',
    metadata: { name },
    spec: { writeConnectionSecretToRef: { name } },
  });
  const network = {
    base: cloud.thing(),
    patches: [from('status.atProvider.id', 'status.id', { type: 'ToCompositeFieldPath' })],
  };
  const db = {
    base: sized(cloud, 1),
    patches: [from('status.id', 'spec.forProvider.network', { policy: { fromFieldPath: 'Required' } })],
  };
  const status = { type: 'object', properties: { id: { type: 'string' } } };
  const platform = [
    rig.xrd({ schema: { type: 'object', properties: { status } } }),
    rig.composition({ resources: { network, db } }),
  ];
  const earlier = [...platform, claim('shop'), claim('blog')];

  const plan = await planOf(rig, earlier);
  expect(plan).toMatchObject({ incomplete: [], groups: [{ count: 2 }] });
  expect(plan.groups[0].composites[0].changes.find(({ resource }) => resource === 'db')).toMatchObject({
    outcome: 'created',
    later: true,
    object: { name: '' },
    fields: [
      { field: 'metadata.annotations[crossplane.io/external-name]', later: true },
      { field: 'spec.forProvider.network', later: true },
      { field: 'spec.forProvider.size', after: 1 },
    ],
  });

  await rig.kubectl('apply -f -', platform);
  await rig.condition(platform[0], 'Offered');
  await provisionAll(rig, [claim('shop'), claim('blog')]);
  expect((await command(rig, earlier, '--fail-on change')).stdout).toContain('No changes.');
  const pruning = await command(
    rig,
    [...platform, claim('shop')],
    `--prune-from ${await fileOf(rig, earlier)} --fail-on destroy`,
  );
  expect(pruning).toMatchObject({ exitCode: 3, stdout: expect.stringMatching(/destroyed +db: Thing blog-/) });
  expect(pruning.stdout).not.toContain('shop');
});

test("a Configuration's new version is followed into its Compositions", async ({ rig }) => {
  const registry = await startRegistry();
  rig.defer(() => registry.close());
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: sized(cloud, 1) } });
  await rig.provision(api.claim('shop'));
  const objects = [
    meta('Configuration', 'platform'),
    rig.xrd(),
    rig.composition({ resources: { db: sized(cloud, 2) } }),
  ];
  const { ref: image } = await registry.push('platform:v2', { objects });
  const configuration = {
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'Configuration',
    metadata: { name: rig.id },
    spec: { package: image },
  };
  const env = { LEAFWARD_CACHE_DIR: await rig.tempDir(), DOCKER_CONFIG: await rig.tempDir() };

  const { stdout } = await rig.leafward(`plan apply -o json -f ${await fileOf(rig, configuration)}`, { env });
  expect(JSON.parse(stdout).incomplete).toEqual([]);
  expect(changesIn(JSON.parse(stdout))).toMatchObject([
    { resource: 'db', fields: [{ before: 1, after: 2 }] },
  ]);

  const next = await registry.push('platform:v3', {
    objects: [...objects.slice(0, 2), rig.composition({ resources: { cache: cloud.thing() } })],
  });
  const spec = { package: next.ref, commonAnnotations: { 'leafward.dev/prune': 'db' } };
  const pruning = await rig.leafward(
    `plan apply -o json -f ${await fileOf(rig, { ...configuration, spec })}`,
    { env },
  );
  expect(changesIn(JSON.parse(pruning.stdout))).toContainEqual(
    expect.objectContaining({ resource: 'db', outcome: 'destroyed' }),
  );
});

test("what a Configuration's new version drops is released, and what it cannot take is said", async ({
  rig,
}) => {
  const depot = await openDepot(rig);
  const cloud = await rig.provider();
  const [kept, dropped] = ['kept', 'dropped'].map((name) => ({
    ...rig.composition({ resources: { db: cloud.thing() } }),
    metadata: { name: `${name}-${rig.id}` },
  }));
  await depot.install(await depot.publish('Configuration', 'platform:v1', [kept, dropped]));
  const next = await depot.publish('Configuration', 'platform:v2', [kept]);
  const env = { LEAFWARD_CACHE_DIR: await rig.tempDir(), DOCKER_CONFIG: await rig.tempDir() };
  const planWith = async (configuration) =>
    JSON.parse(
      (await rig.leafward(`plan apply -o json -f ${await fileOf(rig, configuration)}`, { env })).stdout,
    );

  const rival = await planWith(await depot.publish('Configuration', 'rival:v1', [kept]));
  expect(rival.incomplete).toEqual([expect.stringContaining(`${kept.metadata.name} belongs to`)]);
  const plan = await planWith(next);
  expect(plan).toMatchObject({ incomplete: [], summary: { released: 1 } });
  expect(plan.objects[0]).toMatchObject({ outcome: 'released', object: dropped.metadata });

  await rig.until(await rig.apply(next), (live) => {
    expect(conditionOf(live, 'Kept')?.message).toContain(dropped.metadata.name);
  });
});

test('a Composition that is pruned destroys nothing, and the plan of an edit tells of paused rollouts', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const composition = rig.composition({ resources: { db: sized(cloud, 1) } });
  await rig.provision((await rig.api({ resources: { db: sized(cloud, 1) } })).claim('shop'));
  const pruning = await command(
    rig,
    rig.xrd(),
    `--prune-from ${await fileOf(rig, composition)} --fail-on destroy`,
  );
  expect(pruning).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/removed +Composition /) });

  await rig.apply(rolloutRecord(composition.metadata.name, { paused: true, rollouts: [] }));
  const { warnings } = await planOf(rig, rig.composition({ resources: { db: sized(cloud, 2) } }));
  expect(warnings).toContainEqual(expect.stringContaining('its rollouts are paused'));
});

test("a function's new version runs from its package, and one that cannot be run leaves the plan incomplete", async ({
  rig,
}) => {
  const registry = await startRegistry();
  rig.defer(() => registry.close());
  const cloud = await rig.provider();
  const [step] = rig.composition({ resources: { db: cloud.thing() } }).spec.pipeline;
  const name = `own-${rig.id}`;
  const api = await rig.api({ composition: { spec: { pipeline: [{ ...step, functionRef: { name } }] } } });
  await rig.provision(api.claim('shop'));
  const { ref, source } = await registry.push('own:v2', await runnable('v2', [meta('Function', 'own')]));
  const env = await ownMachine(await rig.tempDir());
  async function planWith(image) {
    const file = await fileOf(rig, {
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Function',
      metadata: { name },
      spec: { package: image },
    });
    return JSON.parse((await rig.leafward(`plan apply -o json -f ${file}`, { env })).stdout);
  }

  const plan = await planWith(ref);
  expect(outlineOf(plan)).toEqual([['withheld db', 'created seen']]);
  expect(changesIn(plan)[1].fields).toContainEqual(expect.objectContaining({ field: 'data.seen' }));
  expect(await planWith(`${source}:missing`)).toMatchObject({
    groups: [],
    incomplete: [expect.stringContaining('cannot run')],
  });
});
