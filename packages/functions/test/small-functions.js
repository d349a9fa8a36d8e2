import fc from 'fast-check';
import { base, composite, READY, surroundingsOf } from './compose.js';
import { joined, mostly, pick, row, words } from './go-templating/calls.js';
import { runStep } from './go-templating/run.js';

// Inputs for function-extra-resources and function-cel-filter.

const optional = (shape, requiredKeys = []) => fc.record(shape, { requiredKeys, noNullPrototype: true });

const label = fc.oneof(
  optional({ key: pick('stage', 'tier'), type: pick('Value'), value: pick('dev', 'dev', 'prod') }, [
    'key',
    'type',
    'value',
  ]),
  optional(
    {
      key: pick('stage'),
      type: pick('FromCompositeFieldPath'),
      valueFromFieldPath: pick('spec.stage', 'spec.stage', 'spec.missing', 'spec.size', 'spec.stage.deeper'),
      fromFieldPathPolicy: pick('Optional', 'Optional', 'Required'),
    },
    ['key', 'valueFromFieldPath'],
  ),
);
const selector = optional(
  {
    minMatch: pick(0, 1, 9),
    maxMatch: pick(0, 1, 2),
    sortByFieldPath: pick('', 'data.rank', 'data.text', 'data.missing', 'data.mixed', 'data'),
    matchLabels: fc.array(label, { maxLength: 2 }),
  },
  ['matchLabels'],
);
const place = { apiVersion: pick('cloud.example.org/v1'), kind: pick('Settings'), namespace: pick('team') };
const source = fc.oneof(
  optional(
    { ...place, type: pick('Reference'), ref: pick({ name: 'a' }, { name: 'b' }, { name: 'missing' }) },
    ['apiVersion', 'kind', 'ref'],
  ),
  optional({ ...place, type: pick('Selector'), selector }, ['apiVersion', 'kind', 'type', 'selector']),
);
const extraResources = optional(
  {
    extraResources: fc
      .array(source, { maxLength: 2 })
      .map((list) => list.map((it, index) => ({ ...it, into: `into-${index}` }))),
    context: pick({}, { key: 'own' }),
    policy: pick({ resolution: 'Optional' }, { resolution: 'Required' }),
  },
  ['extraResources'],
).map((spec) => ({ apiVersion: 'extra-resources.fn.crossplane.io/v1beta1', kind: 'Input', spec }));

const S = 'observed.composite.resource.spec';
const test =
  words(String.raw`true ¦ false ¦ ${S}.on == true ¦ ${S}.stage == "dev" ¦ ${S}.stage != 'prod' ¦ ${S}.size > 1 ¦ ${S}.size == 2 ¦ ${S}.size >= 2.5 ¦ ${S}.size in [1, 2] ¦
  ${S}.size + 1.0 == 3.0 ¦ int(${S}.size) % 2 == 0 ¦ string(${S}.size) == "2" ¦ has(${S}.on) ¦ has(${S}.missing) ¦ "on" in ${S} ¦ ${S}.nothing == null ¦ ${S}.stage == 2 ¦
  size(${S}.zones) == 2 ¦ ${S}.zones.exists(z, z.startsWith("eu")) ¦ ${S}.zones.all(z, z.contains("-")) ¦ ${S}.zones[0].endsWith("1") ¦ ${S}.zones.filter(z, z > "f").size() == 1 ¦
  ${S}.zones.map(z, size(z)) == [4, 4] ¦ ${S}.stage.matches("^d.v$") ¦ ${S}.stage.matches("(?i)DEV") ¦ ${S}.stage.matches("^[[:alpha:]]+$") ¦ matches(${S}.stage, "\\pL") ¦ size("é😀") == 2 ¦ type(${S}.size) == double ¦
  "db" in observed.resources ¦ has(observed.resources.cache) ¦ size(desired.resources) > 1 ¦ desired.resources.exists(name, name == "db") ¦ has(observed.resources) ¦
  observed.resources["db"].resource.status.conditions.exists(c, c.type == "Ready" && c.status == "True") ¦ desired.resources.db.ready == 1 ¦ has(desired.resources.app.ready) ¦
  observed.resources.db.connection_details.user == b"admin" ¦ has(observed.composite.connection_details) ¦ has(desired.composite.resource) ¦ context.own.a == 1 ¦ "own" in context ¦ has(context.other) ¦
  has(observed.resources["db"].resource.status) ¦ has(${S}.stage.deeper) ¦ ${S}.zones.exists(z, (z).matches('^eu')) ¦ [1, "a"].exists(it, it == "a") ¦
  (${S}.on ? 1 : 2) == 1 ¦ timestamp("2024-01-01T00:00:00Z") + duration("1h") > timestamp("2024-01-01T00:30:00Z")`);
const wrong = words(
  `${S}.missing == 1 ¦ ${S}.size + 1 == 3 ¦ ${S}.stage > 1 ¦ ${S}.zones[5] == "a" ¦ 1 == ¦ unknown ¦ "text" ¦ ${S}.stage`,
);
const expression = joined(row(pick('', '', '!'), '(', mostly(test, wrong), ')'), 2, ' && ', 1).chain((it) =>
  pick(it, it.replace(') && ', ') || ')),
);
const filters = fc
  .array(
    fc.record(
      { name: mostly(words('db ¦ app ¦ app-.* ¦ .* ¦ d ¦ a|b ¦ (db|app)'), pick('(')), expression },
      { noNullPrototype: true },
    ),
    { maxLength: 2, minLength: 1 },
  )
  .map((list) => ({ apiVersion: 'cel.fn.crossplane.io/v1beta1', kind: 'Filters', filters: list }));

export const generateInputs = (numRuns, seed) => ({
  'function-extra-resources': fc.sample(extraResources, { numRuns, seed, unbiased: true }),
  'function-cel-filter': fc.sample(filters, { numRuns, seed, unbiased: true }),
});

const settings = (name, stage, data) => ({
  ...base('Settings'),
  metadata: { name, labels: { stage } },
  data,
});
const OBJECTS = [
  settings('c', 'dev', { rank: 10, text: 'B', mixed: 1 }),
  settings('a', 'dev', { rank: 9, text: 'a', mixed: 'a' }),
  settings('b', 'dev', {}),
  settings('b', 'prod', { rank: -1 }),
];

const START = {
  observed: {
    composite: {
      resource: composite({ stage: 'dev', size: 2, on: true, nothing: null, zones: ['eu-1', 'us-2'] }),
      connectionDetails: {},
    },
    resources: new Map([
      ['db', { resource: base('Database', READY), connectionDetails: { user: Buffer.from('admin') } }],
    ]),
  },
  desired: {
    composite: { resource: {} },
    resources: new Map(
      ['db', 'app', 'app-1'].map((name) => [name, { resource: base(), ready: name === 'db' || undefined }]),
    ),
  },
  context: { own: { a: 1 } },
};

export const runInput = (input, compile) => runStep(compile, { input }, START, surroundingsOf(OBJECTS));
