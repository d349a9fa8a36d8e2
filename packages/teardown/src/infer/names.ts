import {
  ANNOTATION,
  annotationOf,
  CRD,
  connectionSecretOf,
  digString,
  groupKindOf,
  isClaim,
  isComposite,
  type Manifest,
  NAMESPACE,
  SECRET,
  sameKind,
} from '@leafward/model';
import { perObject } from '../collections.ts';

/** The ways in which one object can be mentioned by another, as keys of one index. */
export const NAME = {
  object: (name: string) => `object ${name}`,
  externalId: (id: string) => `id ${id}`,
  secret: (namespace: string | undefined, name: string) => `secret ${namespace}/${name}`,
  namespace: (name: string) => `namespace ${name}`,
  /** In the cluster that the object's ProviderConfig leads to. */
  remoteNamespace: (object: Manifest, name: string) =>
    `namespace ${name} at ${digString(object, 'spec', 'providerConfigRef', 'name') ?? 'default'}`,
  kind: (groupKind: string) => `kind ${groupKind}`,
};

export const externalIdsOf = perObject((object: Manifest): string[] => {
  // Theirs is only handed down to what they compose.
  if (isComposite(object) || isClaim(object)) return [];
  const observed = ['id', 'arn', 'selfLink'].map((field) => digString(object, 'status', 'atProvider', field));
  return [...new Set([annotationOf(object, ANNOTATION.externalName), ...observed].flatMap((id) => id || []))];
});

function namesAsContainer(object: Manifest): string[] {
  if (sameKind(object, NAMESPACE)) return [NAME.namespace(object.metadata.name)];
  if (sameKind(object, CRD)) {
    const apiVersion = `${digString(object, 'spec', 'group')}/`;
    return [NAME.kind(groupKindOf({ apiVersion, kind: digString(object, 'spec', 'names', 'kind') ?? '' }))];
  }
  const inManifest = (...path: string[]) => digString(object, 'spec', 'forProvider', 'manifest', ...path);
  if (inManifest('kind') !== NAMESPACE.kind) return [];
  return [NAME.remoteNamespace(object, inManifest('metadata', 'name') ?? object.metadata.name)];
}

/** Everything that the object answers to. */
export const namesOf = perObject((object: Manifest): string[] => {
  const secret = sameKind(object, SECRET) ? object.metadata : connectionSecretOf(object);
  return [
    NAME.object(object.metadata.name),
    ...externalIdsOf(object).map(NAME.externalId),
    ...(secret ? [NAME.secret(secret.namespace, secret.name)] : []),
    ...namesAsContainer(object),
  ];
});
