// `crossplane render` 2.3 hands its inputs to the server binary's `internal render`, and prints the answer with
// fixed times, sorted by resource name. So does this, to compare with what `leafward render` prints.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toDocuments } from '@leafward/authoring/render/kubectl-yaml';
import { render } from '@leafward/authoring/render/render';
import { overlay } from '@leafward/functions';
import { beforeAll, test } from 'vitest';
import { composition, site, step, xrd } from '../../packages/authoring/test/files.js';
import { startFunction } from './real-function.ts';
import { crossplaneRender } from './render-oracle.ts';

let dir;
let functions;

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'leafward-interop-'));
  const real = await startFunction('function-go-templating', dir);
  functions = new Map([['function-templates', real.address]]);
  return async () => {
    await real.stop();
    await rm(dir, { recursive: true });
  };
});

const resource = (name, metadata = '', annotations = '') => `
---
apiVersion: cloud.example.org/v1
kind: Thing
metadata: { ${metadata} annotations: { ${annotations} gotemplating.fn.crossplane.io/composition-resource-name: ${name} } }
spec:
  uid: {{ .observed.composite.resource.metadata.uid }}
  labels: {{ toJson .observed.composite.resource.metadata.labels }}
  seen: {{ toJson (omit .observed.composite.resource.spec "resourceRefs" "crossplane") }}
  machinery: {{ toJson (dig "crossplane" "compositionRef" "none" .observed.composite.resource.spec) }}`;
const ready = resource('b', 'name: fixed, namespace: team,', 'gotemplating.fn.crossplane.io/ready: "True",');
const status = (text) => `\n---\napiVersion: example.org/v1\nkind: XSite\nstatus: ${text}`;
const conditions = `
---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ClaimConditions
conditions: [{ type: Sized, status: "True", reason: Counted, message: all of them, target: CompositeAndClaim }]`;
const earlier = {
  id: 'old',
  conditions: [
    { type: 'Ready', status: 'False', reason: 'Creating', lastTransitionTime: '2020-01-01T00:00:00Z' },
    { type: 'Old', status: 'True', reason: 'Old', lastTransitionTime: '2020-01-01T00:00:00Z' },
  ],
};
const existing = {
  apiVersion: 'cloud.example.org/v1',
  kind: 'Thing',
  metadata: { name: 'older', annotations: { 'crossplane.io/composition-resource-name': 'a' } },
};

test.for([
  ['a composite without an XRD', {}],
  ['a namespaced one', { composite: site({}, { namespace: 'team' }) }],
  ['a legacy one', { definition: xrd('Site') }],
  [
    'one of a v2 XRD',
    { definition: { ...xrd('Site', { scope: 'Cluster' }), apiVersion: 'apiextensions.crossplane.io/v2' } },
  ],
  [
    'one with a UID, a generation and a status',
    { composite: { ...site({}, { uid: 'abc', generation: 3 }), status: earlier } },
  ],
  [
    'one that names its Composition',
    { composite: site({ crossplane: { compositionRef: { name: 'site' } } }) },
  ],
  ['an observed resource', { observed: [existing] }],
  ['no resources', { template: status('{ id: a }') }],
  ['ready resources', { template: ready }],
  ['conditions', { template: ready + conditions }],
  ['conditions of a legacy composite', { template: ready + conditions, definition: xrd('Site') }],
  [
    'conditions in the status',
    { template: ready + status('{ conditions: [{ type: Own, status: "True", reason: Set }] }') },
  ],
])('render prints what Crossplane prints for %s', async ([, given], { expect }) => {
  const {
    composite = site({ size: 'small' }),
    definition,
    observed = [],
    template = resource('a') + ready + status('{ id: new }'),
  } = given;
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template },
  };
  const made = composition('Site', []);
  Object.assign(made.spec, {
    pipeline: [step('templates', input)],
    writeConnectionSecretsToNamespace: 'secrets',
  });
  const folder = await mkdtemp(join(dir, 'case-'));
  const file = async (name, items) => {
    await writeFile(join(folder, name), toDocuments(items));
    return join(folder, name);
  };
  const { output } = await render({
    resource: await file('xr', [composite]),
    composition: await file('composition', [made]),
    xrd: definition && (await file('xrd', [definition])),
    observedResources: await file('observed', observed),
    function: functions,
    includeFunctionResults: true,
    includeFullXr: !!definition,
  });

  const theirs = await crossplaneRender({
    composite,
    composition: made,
    xrd: definition,
    functions,
    observed,
  });
  for (const condition of theirs.composite.status.conditions)
    condition.lastTransitionTime = '2024-01-01T00:00:00Z';
  const nameOf = ({ metadata }) => metadata.annotations['crossplane.io/composition-resource-name'];
  const resources = theirs.resources.sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
  const results = theirs.events.map((event) => ({
    apiVersion: 'render.crossplane.io/v1beta1',
    kind: 'Result',
    ...event,
  }));
  expect(output).toBe(
    toDocuments([overlay(definition ? composite : {}, theirs.composite), ...resources, ...results]),
  );
});
