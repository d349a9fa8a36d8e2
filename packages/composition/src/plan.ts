import type { Composed, Result } from '@leafward/functions';
import type { ConnectionDetails, KubeObject, Manifest, ObjectRef, Report } from '@leafward/model';
import type { Prune } from './prune/prune.ts';
import type { PlannedStatus } from './status.ts';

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
  | Readonly<{ action: 'publish'; target: ObjectRef; details: ConnectionDetails }>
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
    status: PlannedStatus;
    renderAgainInMs?: number;
  }>;

/** After a failed render nothing is written, and only a namespace's deletion prunes. */
export type FailurePlan = RenderPlan & Readonly<{ action: 'reportFailure'; report: Report }>;

export type TeardownPlan = Readonly<{
  action: 'tearDown';
  /** These live on, and lose their tie to the composite. */
  disown: readonly KubeObject[];
  next:
    | Readonly<{ action: 'wait'; report: Report }>
    | Readonly<{ action: 'removeChildren'; children: readonly KubeObject[]; foreground: boolean }>
    | Readonly<{ action: 'removeFinalizer' }>;
}>;

/** Everything that one reconcile does about one composite. */
export type Plan =
  | Readonly<{ action: 'wait'; report: Report }>
  | Readonly<{ action: 'adopt'; children: readonly KubeObject[] }>
  | ComposePlan
  | FailurePlan
  | TeardownPlan;
