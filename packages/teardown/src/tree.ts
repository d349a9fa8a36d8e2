import { ANNOTATION, annotationOf, describeRef, type Manifest, parseKey } from '@leafward/model';

export const resourceNameOf = (object: Manifest): string | undefined =>
  annotationOf(object, ANNOTATION.resourceName);

/** What a Composition's author calls the object. */
export const shortNameOf = (object: Manifest): string =>
  resourceNameOf(object) ?? `${object.kind} ${object.metadata.name}`;

export function describeKey(key: string): string {
  const { groupKind, namespace, name } = parseKey(key);
  return describeRef({ apiVersion: '', kind: groupKind.split('.')[0] ?? '', namespace, name });
}
