import { ANNOTATION, SECRET } from '@leafward/model';
import fc from 'fast-check';

// A small platform, and random edits of each of its parts.

const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const word = fc.constantFrom('small', 'large', 'eu', 'us');
const from = (source, target, more = {}) => ({ fromFieldPath: source, toFieldPath: target, ...more });
const ANYTHING = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const STATUS = { type: 'object', properties: { networkId: { type: 'string' } } };
const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
const DEPLOYMENT = { apiVersion: 'apps/v1', kind: 'Deployment' };

const PATCHES = [
  from('spec.size', 'spec.forProvider.class'),
  from('spec.region', 'spec.forProvider.region'),
  from('status.networkId', 'spec.forProvider.network'),
  from('metadata.uid', 'spec.forProvider.token', {
    transforms: [{ type: 'string', string: { type: 'Convert', convert: 'ToSha1' } }],
  }),
  from('metadata.name', 'spec.forProvider.tags[0].value'),
];

const thing = fc.record({
  forProvider: fc.record({
    tier: maybe(word),
    zones: maybe(fc.subarray(['a', 'b', 'c'])),
    rules: maybe(
      fc.subarray(
        [
          { name: 'in', port: 1 },
          { name: 'out', port: 2 },
        ],
        { minLength: 1 },
      ),
    ),
    limits: maybe(fc.record({ cpu: fc.integer({ min: 1, max: 3 }), memory: maybe(word) })),
  }),
  labels: maybe(fc.record({ team: word })),
  patches: fc.subarray(PATCHES),
});

const outer = fc.record({
  things: fc.dictionary(fc.constantFrom('db', 'cache', 'queue'), thing, { noNullPrototype: true }),
  network: fc.boolean(),
  settings: maybe(fc.dictionary(fc.constantFrom('mode', 'level'), word, { noNullPrototype: true })),
  web: maybe(fc.record({ image: word, env: fc.subarray(['A', 'B']) })),
  inner: maybe(word),
  prunes: fc.boolean(),
});

const PARTS = {
  outer,
  inner: fc.dictionary(fc.constantFrom('disk', 'backup'), thing, { minKeys: 1, noNullPrototype: true }),
  claim: fc.record({
    name: fc.constantFrom('shop', 'blog', 'wiki'),
    spec: fc.record({ size: word, replica: fc.boolean(), region: maybe(word) }),
  }),
  environment: word,
  xrd: word,
};

/** `[part, value]`. Compositions come up most often, since they can do the most. */
export const edits = (seed: number, count: number, parts = Object.keys(PARTS)) =>
  fc.sample(
    fc.oneof(
      ...parts.map((part) => ({
        weight: part === 'outer' ? 3 : 1,
        arbitrary: fc.tuple(fc.constant(part), PARTS[part]),
      })),
    ),
    { seed, numRuns: count },
  );

const REPLICA = `
{{ if .observed.composite.resource.spec.replica }}
apiVersion: API_VERSION
kind: Thing
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: replica
    gotemplating.fn.crossplane.io/ready: "True"
spec:
  forProvider:
    source: {{ dig "resources" "db" "resource" "status" "atProvider" "id" "none" .observed | quote }}
{{ end }}`;

/** `flavour`: `Pipeline`, `Resources`, or `Patches`, which needs no function but function-patch-and-transform. */
export async function platformOn(rig, flavour) {
  const cloud = await rig.provider();
  const environment = `env-${rig.id}`;
  const inNamespace = from('spec.claimRef.namespace', 'metadata.namespace');
  const things = (specs, more = []) =>
    Object.entries(specs).map(([name, { forProvider, labels, patches }]) => [
      name,
      { base: cloud.thing({ forProvider }, { labels }), patches: [...patches, ...more] },
    ]);

  function composition(kind, entries, annotations = {}) {
    const made = rig.composition({ kind, resources: Object.fromEntries(entries), metadata: { annotations } });
    const [step] = made.spec.pipeline;
    const { compositeTypeRef } = made.spec;
    if (flavour === 'Resources')
      return { ...made, spec: { compositeTypeRef, resources: step.input.resources } };
    if (flavour === 'Patches' || kind !== 'App') return made;
    const call = (name, group, rest) => ({
      step: name,
      functionRef: { name: `function-${name}` },
      input: { apiVersion: `${group}.fn.crossplane.io/v1beta1`, ...rest },
    });
    const environmentConfigs = [{ type: 'Reference', ref: { name: environment } }];
    const template = REPLICA.replace('API_VERSION', cloud.apiVersion);
    const pipeline = [
      call('environment-configs', 'environmentconfigs', { kind: 'Input', spec: { environmentConfigs } }),
      step,
      call('go-templating', 'gotemplating', { kind: 'GoTemplate', source: 'Inline', inline: { template } }),
    ];
    return { ...made, spec: { ...made.spec, pipeline } };
  }

  const deployment = ({ image, env }) => ({
    ...DEPLOYMENT,
    spec: {
      replicas: 0,
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: { app: 'web' } },
        spec: { containers: [{ name: 'web', image, env: env.map((name) => ({ name, value: image })) }] },
      },
    },
  });
  const fromEnvironment =
    flavour === 'Pipeline'
      ? [from('stage', 'spec.forProvider.stage', { type: 'FromEnvironmentFieldPath' })]
      : [];
  const toStatus = from('status.atProvider.id', 'status.networkId', { type: 'ToCompositeFieldPath' });

  const manifests = {
    outer: ({ things: specs, network, settings, web, inner, prunes }) =>
      composition(
        'App',
        [
          ['anchor', cloud.thing()],
          ...things(specs, fromEnvironment),
          network && ['network', { base: cloud.thing(), patches: [toStatus] }],
          settings && ['settings', { base: { ...CONFIG_MAP, data: settings }, patches: [inNamespace] }],
          web && [
            'web',
            { base: deployment(web), patches: [inNamespace], readinessChecks: [{ type: 'None' }] },
          ],
          inner && [
            'store',
            {
              base: { apiVersion: rig.apiVersion, kind: 'XStore', spec: { region: inner } },
              patches: [from('spec.size', 'spec.size')],
            },
          ],
        ].filter(Boolean),
        prunes ? { [ANNOTATION.prune]: '*' } : {},
      ),
    inner: (specs) => composition('Store', things(specs)),
    claim: ({ name, spec }) => ({
      apiVersion: rig.apiVersion,
      kind: 'App',
      metadata: { name, namespace: rig.namespace },
      spec,
    }),
    environment: (stage) => ({
      apiVersion: 'apiextensions.crossplane.io/v1beta1',
      kind: 'EnvironmentConfig',
      metadata: { name: environment },
      data: { stage },
    }),
    // A default that was once served may have been stored, so each edit brings one for a new field.
    xrd(value) {
      defaults[`extra${Object.keys(defaults).length}`] = { type: 'string', default: value };
      return rig.xrd({
        schema: {
          type: 'object',
          properties: { spec: { ...ANYTHING, properties: { ...defaults } }, status: STATUS },
        },
      });
    },
  };
  const defaults = {};

  const empty = { forProvider: {}, patches: PATCHES };
  await rig.apply([
    manifests.environment('test'),
    manifests.inner({ disk: empty }),
    manifests.outer({ things: { db: empty }, network: true, inner: 'eu' }),
  ]);
  await rig.condition(await rig.apply(rig.xrd({ kind: 'Store', claim: false })), 'Established');
  await rig.condition(await rig.apply(manifests.xrd('first')), 'Offered');
  const own = ['App', 'XApp', 'XStore'].map((kind) => ({ apiVersion: rig.apiVersion, kind }));
  const builtIn = [CONFIG_MAP, DEPLOYMENT, SECRET].map((kind) => ({ ...kind, namespace: rig.namespace }));
  return { cloud, manifests, kinds: [...own, { apiVersion: cloud.apiVersion, kind: 'Thing' }, ...builtIn] };
}
