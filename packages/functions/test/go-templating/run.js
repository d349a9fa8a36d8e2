import { isDeepStrictEqual } from 'node:util';
import { goTemplating } from '../../src/built-ins/go-templating/index.ts';
import { goJson } from '../../src/go/types.ts';
import { callStep } from '../../src/pipeline/call-step.ts';
import { base, composite, surroundingsOf } from '../compose.js';

export const FAILS = 'fails';
export const REFUSED = 'refused';

export const inline = (template, rest = {}) => ({
  apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
  kind: 'GoTemplate',
  source: 'Inline',
  inline: { template },
  ...rest,
});

export const SPEC = {
  name: 'orders',
  blank: '',
  count: 3,
  zero: 0,
  large: 21_474_836_480,
  huge: 2 ** 60,
  ratio: 0.25,
  on: true,
  off: false,
  nothing: null,
  zones: ['b', 'a', 'c', 'a'],
  ports: [443, 80, 8.5],
  mixed: [null, '', 0, false, 'x', [], {}, [1], { a: 1 }],
  none: [],
  empty: {},
  tags: { team: 'Straße', 'cost-center': '007', Z: 'last', é: 'accent', a10: 1, a2: 2 },
  nested: { on: false, deep: { size: 0, list: [1], gone: null }, text: '', map: {} },
  other: { on: true, deep: { size: 5, list: [], gone: 'here', more: { a: 1 } }, text: null, map: 'text' },
};

const bytes = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, it]) => [key, Buffer.from(it)]));
const condition = {
  type: 'Ready',
  status: 'True',
  reason: 'Available',
  lastTransitionTime: '2024-03-10T01:02:03Z',
};
const status = {
  atProvider: { id: 'db-1', port: 5432, load: 1.5 },
  conditions: [condition, { type: 'Synced', status: 'False', message: 'no <luck>', observedGeneration: 4 }],
};
const settings = (name, rank) => ({
  ...base('Settings'),
  metadata: { name, namespace: 'team', labels: { stage: 'dev' } },
  data: { rank },
});

const SURROUNDINGS = {
  ...surroundingsOf([settings('b', 1), settings('a', 2)]),
  secret: async () => bytes({ token: 's3cr3t', key: [0, 255, 128] }),
};

function startOf({ spec = SPEC }) {
  const db = {
    resource: { ...base('Database'), metadata: { name: 'db' }, status },
    connectionDetails: bytes({ user: 'admin' }),
  };
  return {
    observed: {
      composite: { resource: composite(spec), connectionDetails: {} },
      resources: new Map([['db', db]]),
    },
    desired: {
      composite: { resource: { status: { kept: 1, both: { a: 1, list: [1] } } }, ready: true },
      resources: new Map([['earlier', { resource: base('Bucket'), ready: false }]]),
    },
    context: {
      own: { a: 1, b: { c: true } },
      'apiextensions.crossplane.io/extra-resources': { old: { items: [{ n: 1 }] } },
    },
  };
}

/** A response as plain JSON. The TTL is left out: a built-in is not polled. */
function plain({ desired, context, conditions = [], requirements }, start) {
  const { composite: wanted, resources } = desired ?? start.desired;
  const details = Object.entries(wanted.connectionDetails ?? {}).map(([key, it]) => [
    key,
    Buffer.from(it).toString('hex'),
  ]);
  return JSON.parse(
    JSON.stringify({
      composite: { resource: wanted.resource, ready: wanted.ready, details: Object.fromEntries(details) },
      resources: Object.fromEntries(
        [...resources].map(([name, { resource, ready }]) => [name, { resource, ready }]),
      ),
      context,
      conditions,
      requirements: requirements?.resources ?? {},
    }),
  );
}

/** Calls a step until it has what it asks for. `compile` gives a built-in's runner, or the real function's. */
export async function runStep(compile, step, start, surroundings) {
  try {
    const response = await callStep({ ...step, run: compile(step.input) }, start, surroundings);
    const fatal = response.results?.find(({ severity }) => severity === 'Fatal');
    return fatal ? { outcome: FAILS, message: fatal.message } : { outcome: plain(response, start), response };
  } catch (error) {
    // Anything but a fault is a bug.
    if (!('reason' in error || 'faults' in error) || /cannot be reached/.test(error.message)) throw error;
    return { outcome: /does not support/.test(error.message) ? REFUSED : FAILS, message: error.message };
  }
}

const META = 'apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1';
const credentials = [{ name: 'cloud', source: 'Secret', secretRef: { namespace: 'team', name: 'cloud' } }];

/** Carries whatever bytes a snippet writes out of the function. `$s` is the composite's spec. */
const probe = (text, definitions = '') =>
  `${definitions}{{ define "probe" }}{{ $s := .observed.composite.resource.spec }}${text}{{ end }}${META}
kind: CompositeConnectionDetails
data: { text: "{{ include "probe" . | b64enc }}" }`;

/** A case has a whole `template`, or a snippet `text`, whose outcome is then what it writes, a character for each byte. */
export async function runCase(given, compile = goTemplating) {
  const { template, text, definitions, options, delims } = given;
  const input = inline(template ?? probe(text, definitions), { options, delims });
  const { outcome, message } = await runStep(compile, { input, credentials }, startOf(given), SURROUNDINGS);
  if (message !== undefined || template !== undefined) return { outcome, message };
  const written = Buffer.from(outcome.composite.details.text, 'hex').toString('latin1');
  // A request's tag is opaque.
  return { outcome: { text: written.replace(/tag(\W+)[\da-f]{64}/g, 'tag$1') } };
}

export const isSame = (ours, theirs) => isDeepStrictEqual(ours.outcome, theirs.outcome);

export const recordingOf = (results) =>
  results
    .map(
      ({ given, theirs }) => `${JSON.stringify({ ...given, outcome: JSON.parse(goJson(theirs.outcome)) })}\n`,
    )
    .join('');
