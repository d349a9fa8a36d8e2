import { ANNOTATION, annotationOf, type KubeObject, type Manifest } from '@leafward/core/objects';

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
