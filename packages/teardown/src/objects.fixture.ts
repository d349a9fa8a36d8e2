import type { JsonObject, KubeObject, Labels, Tree } from '@leafward/model';

type Fields = Readonly<{
  metadata?: JsonObject;
  annotations?: Labels;
  spec?: JsonObject;
  status?: JsonObject;
}>;

/** `type` is `group/Kind`, or a core kind alone. The name doubles as the composition resource name. */
export function object(
  type: string,
  name: string,
  { metadata, annotations, ...rest }: Fields = {},
): KubeObject {
  const [kind = '', group] = type.split('/').reverse();
  return {
    apiVersion: group ? `${group}/v1` : 'v1',
    kind,
    metadata: {
      name,
      uid: `${type}/${name}`,
      resourceVersion: '1',
      annotations: { 'crossplane.io/composition-resource-name': name, ...annotations },
      ...metadata,
    },
    ...rest,
  };
}

export const managed = (type: string, name: string, forProvider: JsonObject = {}, fields: Fields = {}) =>
  object(type, name, { ...fields, spec: { forProvider, ...fields.spec } });

export const tree = (root: KubeObject, ...children: (Tree | KubeObject)[]): Tree => ({
  object: root,
  children: children.map((child) => ('kind' in child ? tree(child) : child)),
});

export const composite = (name: string, fields: Fields = {}) =>
  object('example.org/XThing', name, { ...fields, spec: { resourceRefs: [], ...fields.spec } });

const end = ({ apiVersion, kind, metadata }: KubeObject) => ({
  apiVersion,
  kind,
  resourceRef: { name: metadata.name },
});

export const usage = (name: string, of: KubeObject, by?: KubeObject) =>
  object('protection.crossplane.io/ClusterUsage', name, {
    spec: by ? { of: end(of), by: end(by) } : { of: end(of), reason: 'kept' },
  });
