import type { Composed, Result } from '@leafward/functions';
import type {
  ConnectionDetails,
  JsonObject,
  KubeObject,
  Manifest,
  ObjectRef,
  Report,
  Wait,
} from '@leafward/model';
import type { Prune } from './prune/prune.ts';
import type { PlannedStatus } from './status.ts';
import type { StepForm } from './steps/forms.ts';

/** One wanted resource. It is created if there is no `live` object, and left as it is if there is an `obstacle`. */
export type Write = Readonly<{
  /** Its composition resource name. */
  name: string;
  manifest: Manifest;
  live: KubeObject | undefined;
  ready: boolean;
  obstacle?: string;
}>;

/** Only `publish` holds secret values. */
export type SecretStep =
  | Readonly<{
      action: 'publish';
      target: ObjectRef;
      details: ConnectionDetails;
      /** It would make an empty Secret, which details will probably soon fill, and so may be put off. */
      isProgress?: true;
    }>
  | Readonly<{ action: 'delete'; secret: KubeObject }>
  | Readonly<{ action: 'removeFormer' }>;

type RenderPlan = Readonly<{
  /** To be stored first. Its inventory then lists everything before it exists, so that no crash can leak a resource. */
  composite: KubeObject;
  /** All owned children. Their dependencies set the order of the prunes. */
  children: readonly KubeObject[];
  prunes: readonly Prune[];
  /** To be recorded as events. */
  results: readonly Result[];
}>;

export type ComposePlan = RenderPlan &
  Readonly<{
    action: 'compose';
    writes: readonly Write[];
    method: Composed['write'];
    /** No longer wanted, and kept. */
    withheld: readonly KubeObject[];
    secret: SecretStep;
    /** Of its `before-delete` resources, which are stored and not written. */
    stepForms: readonly StepForm[];
    status: PlannedStatus;
    renderAgainInMs?: number;
  }>;

/** After a failed render nothing is written, and only a namespace's deletion prunes. */
export type FailurePlan = RenderPlan & Readonly<{ action: 'reportFailure'; report: Report }>;

/** For a ReleasedComposite, which is never rendered. It has no report while its resources change hands. */
export type KeepPlan = RenderPlan &
  Readonly<{ action: 'keep'; hasExpired: boolean; deadlineInMs?: number; report?: Report }>;

/** `released` is stored first, then `children` pass to it, and then the composite goes. */
export type ReleasePlan = Readonly<{
  action: 'release';
  stored: KubeObject | undefined;
  released: Manifest;
  children: readonly KubeObject[];
}>;

/** `released` and `composite` are stored in that order, then `children` pass to the second, and the first goes. */
export type TakeUpPlan = Readonly<{
  action: 'takeUp';
  stored: KubeObject;
  released: KubeObject;
  composite: KubeObject;
  /** Without it, the first render would drop from the resources whatever is patched from the status. */
  status?: JsonObject;
  children: readonly KubeObject[];
}>;

export type StepsPlan = Readonly<{
  action: 'runSteps';
  /** To be stored first, with its progress and its inventory. */
  composite: KubeObject;
  writes: readonly Write[];
  /** Failed objects that a retry replaces. */
  discard: readonly KubeObject[];
  /** Values that no message may show. */
  concealed: readonly string[];
  waits: readonly Wait[];
}>;

export type TeardownPlan = Readonly<{
  action: 'tearDown';
  /** These live on, and lose their tie to the composite. */
  disown: readonly KubeObject[];
  next:
    | Readonly<{ action: 'wait'; report: Report }>
    | ReleasePlan
    | StepsPlan
    | Readonly<{ action: 'removeChildren'; children: readonly KubeObject[]; foreground: boolean }>
    | Readonly<{ action: 'removeFinalizer' }>;
}>;

/** Everything that one reconcile does about one composite. */
export type Plan =
  | Readonly<{ action: 'wait'; report: Report }>
  | Readonly<{ action: 'adopt'; children: readonly KubeObject[] }>
  | ComposePlan
  | FailurePlan
  | KeepPlan
  | TakeUpPlan
  | TeardownPlan;
