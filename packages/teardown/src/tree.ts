import {
  ANNOTATION,
  annotationOf,
  describeRef,
  type KubeObject,
  type Manifest,
  parseKey,
} from '@leafward/model';

/** An object and what it has composed, to any depth. */
export type Tree = Readonly<{ object: KubeObject; children: readonly Tree[] }>;

export const membersOf = ({ object, children }: Tree): KubeObject[] => [
  object,
  ...children.flatMap(membersOf),
];

export const resourceNameOf = (object: Manifest): string | undefined =>
  annotationOf(object, ANNOTATION.resourceName);

/** What a Composition's author calls the object. */
export const shortNameOf = (object: Manifest): string =>
  resourceNameOf(object) ?? `${object.kind} ${object.metadata.name}`;

export function describeKey(key: string): string {
  const { groupKind, namespace, name } = parseKey(key);
  return describeRef({ apiVersion: '', kind: groupKind.split('.')[0] ?? '', namespace, name });
}
