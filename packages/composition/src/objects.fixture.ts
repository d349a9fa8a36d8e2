import { ANNOTATION, type JsonObject, type KubeObject, type Metadata } from '@leafward/model';
import { definitionOf } from '@leafward/model/api';

const apiVersion = 'example.org/v1';

export const OPEN_SPEC = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

export function definition({ generation = 1, spec = OPEN_SPEC as JsonObject } = {}) {
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec } } };
  return definitionOf({
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'CompositeResourceDefinition',
    metadata: { name: 'xapps.example.org', generation },
    spec: {
      group: 'example.org',
      names: { kind: 'XApp', plural: 'xapps' },
      versions: [{ name: 'v1', served: true, referenceable: true, schema }],
    },
  });
}

export const composite = (spec: JsonObject = {}, metadata: Partial<Metadata> = {}): KubeObject => ({
  apiVersion,
  kind: 'XApp',
  metadata: { name: 'shop', uid: 'shop-uid', resourceVersion: '1', generation: 1, ...metadata },
  spec: { resourceRefs: [], ...spec },
});

/** A managed resource of that composite. Its name and its UID are its resource name. */
export const resource = (
  name: string,
  rest: JsonObject = {},
  metadata: Partial<Metadata> = {},
): KubeObject => ({
  apiVersion,
  kind: 'Thing',
  spec: { forProvider: {} },
  ...rest,
  metadata: {
    name,
    uid: name,
    resourceVersion: '1',
    ownerReferences: [{ apiVersion, kind: 'XApp', name: 'shop', uid: 'shop-uid', controller: true }],
    ...metadata,
    annotations: { [ANNOTATION.resourceName]: name, ...metadata.annotations },
  },
});

export const NO_CHILDREN = { owned: [], loose: [], foreign: [], strays: [], missing: [] };
