import { companionsOf, compositeCrdOf } from '@leafward/definition';
import { controllerRefTo } from '@leafward/model';
import { definitionOf } from '@leafward/model/api';
import { expect, test } from 'vitest';
import { decide } from './decide.ts';

const OURS = ['defined.apiextensions.crossplane.io', 'offered.apiextensions.crossplane.io'];
const xrd = (metadata = {}) => ({
  apiVersion: 'apiextensions.crossplane.io/v1',
  kind: 'CompositeResourceDefinition',
  metadata: { name: 'xapps.example.org', uid: 'xrd-1', finalizers: OURS, ...metadata },
  spec: {
    group: 'example.org',
    names: { kind: 'XApp', plural: 'xapps' },
    claimNames: { kind: 'App', plural: 'apps' },
    versions: [{ name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema: {} } }],
  },
});
const deleted = (metadata = {}) => xrd({ deletionTimestamp: 'now', ...metadata });
const definition = definitionOf(xrd());
const generated = compositeCrdOf(xrd(), definition.spec);
const crd = (metadata = {}, spec = generated.spec) => ({
  ...generated,
  metadata: { ...generated.metadata, ...metadata },
  spec,
});
const labelled = crd({ labels: { ...generated.metadata.labels, tier: 'gold' } });
const labelledBy = (...managers) =>
  new Map([
    [
      generated.metadata.name,
      managers.map((manager) => ({ manager, fieldsV1: { 'f:metadata': { 'f:labels': { 'f:tier': {} } } } })),
    ],
  ]);
const anothers = crd({ ownerReferences: [controllerRefTo(xrd({ name: 'other', uid: 'xrd-2' }))] });
const companions = companionsOf(definition);
const SERVE = ['applyCompanions', 'writeCrd', 'writeCrd'];
const FINISH = [...companions.map(() => 'delete'), 'removeFinalizers'];

test.each([
  {
    rule: 'gets finalizers and companions before its CRDs',
    xrd: xrd({ finalizers: [] }),
    crds: [],
    want: ['patch', ...SERVE],
  },
  {
    rule: 'drops the orphan refusal where that is allowed',
    xrd: xrd({ annotations: { 'leafward.dev/allow-orphan': 'true' } }),
    want: ['applyCompanions', 'delete', 'delete', 'writeCrd', 'writeCrd'],
  },
  {
    rule: 'on standby touches no CRD',
    xrd: xrd({ annotations: { 'leafward.dev/standby': 'true' } }),
    want: ['applyCompanions'],
    state: 'standby',
  },
  {
    rule: 'that is invalid touches nothing',
    xrd: xrd({ name: 'wrong' }),
    want: [],
    state: /failed.*metadata.name/,
  },
  { rule: 'adopts a restored CRD', crds: [crd({ ownerReferences: [] })], want: SERVE },
  {
    rule: 'refuses a hand-made CRD',
    crds: [crd({ ownerReferences: [] }, {})],
    want: [],
    state: /failed.*not generated/,
  },
  { rule: "refuses another XRD's CRD", crds: [anothers], want: [], state: /failed.*is served by/ },
  {
    rule: 'takes its old label off a CRD',
    crds: [labelled],
    crdManagers: labelledBy('leafward'),
    want: ['applyCompanions', 'patch', 'writeCrd'],
  },
  {
    rule: 'leaves a label that another has set too',
    crds: [labelled],
    crdManagers: labelledBy('leafward', 'helm'),
    want: SERVE,
  },
  {
    rule: "waits for another's finalizer",
    xrd: deleted({ finalizers: [...OURS, 'backup'] }),
    want: [],
    state: /terminating.*finalizer backup/,
  },
  {
    rule: 'waits for its instances',
    xrd: deleted(),
    instances: [{ kind: { kind: 'App' }, count: 2 }],
    want: [],
    state: /terminating.*2 App remain/,
  },
  {
    rule: 'deletes its CRD once they have gone',
    xrd: deleted(),
    instances: [{ kind: { kind: 'App' }, count: 0 }],
    want: ['delete'],
    state: /terminating.*waiting for CRD/,
  },
  {
    rule: 'waits for a held CRD',
    xrd: deleted(),
    crds: [crd({ annotations: { 'leafward.dev/protected': 'true' } })],
    want: [],
    state: /to go: it has the annotation/,
  },
  {
    rule: 'lets an orphaned CRD live on',
    xrd: deleted(),
    crds: [crd({ ownerReferences: [] })],
    want: ['disown', ...FINISH],
    state: 'finished',
  },
  {
    rule: 'leaves CRD and companions to its twin',
    xrd: deleted(),
    crds: [anothers],
    hasNamesake: true,
    want: ['removeFinalizers'],
    state: 'finished',
  },
  {
    rule: 'does nothing once stripped of its finalizers',
    xrd: deleted({ finalizers: ['backup'] }),
    want: [],
    state: 'finished',
  },
])('an XRD $rule', ({ xrd: given = xrd(), want, state = 'serving', ...rest }) => {
  const observed = {
    crds: [crd()],
    crdManagers: new Map(),
    companions,
    instances: [],
    hasNamesake: false,
    ...rest,
  };
  const plan = decide({ definition: definitionOf(given), ...observed });
  expect(plan.steps.map((step) => step.do)).toEqual(want);
  expect(Object.values(plan.state).join(' ')).toMatch(state);
});

test("a CRD's conversion webhook loses its old address, and not an injected certificate", () => {
  const conversion = { strategy: 'Webhook', webhook: { clientConfig: { url: 'https://example.org' } } };
  const { spec } = compositeCrdOf(xrd(), { ...definition.spec, conversion });
  expect(spec.conversion.webhook.clientConfig).toStrictEqual({ url: 'https://example.org', service: null });
});
