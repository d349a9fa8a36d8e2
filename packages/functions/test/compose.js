import { createComposer } from '../src/index.ts';

export const UID = '11111111-2222-3333-4444-555555555555';

export const composite = (spec = {}, metadata = {}, rest = {}) => ({
  apiVersion: 'example.org/v1',
  kind: 'XDatabase',
  metadata: {
    name: 'my-db-x7k2p',
    uid: UID,
    labels: { 'crossplane.io/composite': 'my-db-x7k2p' },
    ...metadata,
  },
  spec,
  ...rest,
});

export const base = (kind = 'Bucket', rest = {}) => ({ apiVersion: 'cloud.example.org/v1', kind, ...rest });

export const READY = { status: { conditions: [{ type: 'Ready', status: 'True' }] } };

/** A composed resource as it is in the cluster. */
export const live = (resourceName, { kind = 'Bucket', name = `live-${resourceName}`, ...rest } = {}) => ({
  ...base(kind, rest),
  metadata: {
    name,
    annotations: resourceName ? { 'crossplane.io/composition-resource-name': resourceName } : {},
  },
});

const compositeTypeRef = { apiVersion: 'example.org/v1', kind: 'XDatabase' };

export const resourcesMode = (resources, rest = {}) => ({ compositeTypeRef, resources, ...rest });

export const pipeline = (...steps) => ({ compositeTypeRef, mode: 'Pipeline', pipeline: steps });

export const step = (name, input, rest = {}) => ({
  step: name,
  functionRef: { name: `function-${name}` },
  input,
  ...rest,
});

export const templates = (resources, rest = {}) =>
  step('patch-and-transform', {
    apiVersion: 'pt.fn.crossplane.io/v1beta1',
    kind: 'Resources',
    resources,
    ...rest,
  });

export const surroundingsOf = (objects = []) => ({
  requiredResources: async ({ kind, matchName, matchLabels = {} }) =>
    objects.filter(
      ({ kind: other, metadata }) =>
        other === kind &&
        (matchName ?? metadata.name) === metadata.name &&
        Object.entries(matchLabels).every(([key, value]) => metadata.labels?.[key] === value),
    ),
  requiredSchema: async () => undefined,
  secret: async ({ name }) => Promise.reject(new Error(`no Secret ${name}`)),
  installedFunction: async () => ({}),
});

function freeze(value) {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  for (const item of Object.values(value)) freeze(item);
  return Object.freeze(value);
}

const builtInOnly = await createComposer();

/** Inputs are frozen, as a cache's objects must be left alone. */
export function compose(composition, given = {}) {
  const {
    xr = composite(),
    observed = [],
    details = {},
    extra,
    surroundings,
    composer = builtInOnly,
  } = given;
  const resources = observed.map((object) => ({ object, connectionDetails: details }));
  const request = freeze({ composition, composite: { object: xr, connectionDetails: {} }, resources });
  return composer.compose(request, { ...surroundingsOf(freeze(extra)), ...surroundings });
}
