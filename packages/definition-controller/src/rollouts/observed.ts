import type { KubeObject, Tree } from '@leafward/model';

/** A composite that follows the Composition's revisions, or that has yet to get its first. */
export type Member = Readonly<{
  composite: KubeObject;
  /** The revisions that its selector matches, newest first. It ends up on the first. */
  matching: readonly KubeObject[];
  currentName: string | undefined;
}>;

export type Observed = Readonly<{
  composition: KubeObject | undefined;
  /** Newest first. */
  history: readonly KubeObject[];
  /** The CompositionRollout. */
  record: KubeObject | undefined;
  members: readonly Member[];
  treeOf(composite: KubeObject): Tree;
  /** False beside Crossplane, where any annotation on a Composition would make a new revision. */
  mayAnnotate: boolean;
  now: number;
}>;
