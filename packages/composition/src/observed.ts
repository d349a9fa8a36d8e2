import type { Composed, Failed } from '@leafward/functions';
import type { ConnectionDetails, KubeObject } from '@leafward/model';
import type { Definition, Selection } from '@leafward/model/api';
import type { Children } from './children.ts';
import type { EditEffect, Nested } from './prune/effect.ts';
import type { StepForm } from './steps/forms.ts';
import type { ObservedStep } from './steps/run.ts';

/** What discovery says of a kind. */
export type ServedKind = Readonly<{ namespaced: boolean; hasStatus: boolean }>;

/** What is in the cluster where a rendered resource belongs, or why that cannot be known. */
export type Destination = Readonly<{ kind: ServedKind; occupant?: KubeObject } | { error: string }>;

/** The connection Secret that the composite has published. */
export type PublishedSecret = Readonly<{
  /** Absent while it is still under a former name. */
  object?: KubeObject;
  details: ConnectionDetails;
  /** Keys that another manager has put there. */
  othersKeys: readonly string[];
}>;

type AfterRender = Readonly<{
  composite: KubeObject;
  definition: Definition;
  children: Children;
  /** What the render saw: the composite with its finalizer and its selection, which may not be stored yet. */
  prepared: KubeObject;
  /** The composite at the top of the tree, which may be this one. */
  root: KubeObject;
  /** Those of the namespaces in play that are being deleted. */
  terminatingNamespaces: ReadonlySet<string>;
}>;

export type RenderFailed = AfterRender &
  Readonly<{
    stage: 'renderFailed';
    failed: Failed;
    /** The types of the conditions that earlier renders have set. */
    customConditions: readonly string[];
  }>;

export type Rendered = AfterRender &
  Readonly<{
    stage: 'rendered';
    composed: Composed;
    selection: Selection;
    /** By resource name. */
    destinations: ReadonlyMap<string, Destination>;
    /** Globs of the resource names that may be pruned for any reason. */
    prunable: readonly string[];
    claim?: KubeObject;
    /** Another composite writes its spec, or its claim's. */
    isNested: boolean;
    nested: readonly Nested[];
    /** What the pending edit of the spec does by itself. */
    effect?: EditEffect;
    secret?: PublishedSecret;
    /** Of its `before-delete` resources, from the last good render. */
    storedForms?: readonly StepForm[];
  }>;

/** `released` is the ReleasedComposite that an earlier pass has made for this composite. */
type Grace = Readonly<{ definition: Definition; released: KubeObject | undefined }>;

export type Deleting = Readonly<{
  stage: 'deleting';
  composite: KubeObject;
  children: Children;
  /** Present if its resources are to keep running. */
  grace?: Grace;
  steps?: readonly ObservedStep[];
}>;

export type Releasing = Grace & Pick<Deleting, 'composite' | 'children'>;

/** A composite whose earlier namesake is in its grace. `children` are those of `released`. */
export type TakingUp = Readonly<{
  stage: 'takingUp';
  definition: Definition;
  composite: KubeObject;
  released: KubeObject;
  children: Children;
  /** Whether the revision that the namesake had still exists. */
  hasRevision: boolean;
}>;

/** `composite` is a ReleasedComposite, and `namesake` has the name of the composite that it stands for. */
export type InGrace = Readonly<{
  stage: 'inGrace';
  composite: KubeObject;
  namesake: KubeObject | undefined;
  children: Children;
  graceMs: number | undefined;
  terminatingNamespaces: ReadonlySet<string>;
  now: number;
}>;

/** All that `decide` needs of one composite. Observing stops at the first stage that leaves nothing to go on with. */
export type Observed =
  | Readonly<{ stage: 'paused' | 'deleteBlocked'; composite: KubeObject }>
  | Deleting
  | TakingUp
  | InGrace
  | Readonly<{ stage: 'awaitingTeardown'; composite: KubeObject; released: KubeObject }>
  | Readonly<{ stage: 'handingOver'; composite: KubeObject; namesake: KubeObject }>
  | Readonly<{ stage: 'unadopted'; composite: KubeObject; children: Children }>
  | Readonly<{ stage: 'noRevision'; composite: KubeObject; compositionName: string }>
  | RenderFailed
  | Rendered;
