import type {
  Claim,
  Composite,
  JsonObject,
  KubeObject,
  Manifest,
  ObjectRef,
  Propagation,
  Wait,
} from '@leafward/model';
import type { Catalog, Definition } from '@leafward/model/api';

/** All that goes by one claim's name. */
export type Observed = Readonly<{
  definition: Definition<KubeObject>;
  now: number;
  claim: Claim | undefined;
  namespace: KubeObject | undefined;
  /** The composites whose `claimRef` has this name. */
  naming: readonly Composite[];
  /** The anchors of this claim and of earlier ones with its name. */
  anchors: readonly KubeObject[];
  /** The watch showed a foreground delete, which a background one may since have erased. */
  sawForeground: boolean;
  /** The resources of the claim's composite, if that has vanished from over them. */
  leftResources: readonly KubeObject[];
  catalog: Catalog;
  compositeNamed(name: string): KubeObject | undefined;
  connectionSecretAt(ref: ObjectRef): KubeObject | undefined;
}>;

/** A step works on its object as the steps before it have left that. */
export type Step =
  | Readonly<{ do: 'create'; manifest: Manifest }>
  | Readonly<{ do: 'patch'; object: KubeObject; patch: JsonObject }>
  | Readonly<{ do: 'delete'; object: KubeObject; propagation: Propagation }>
  | Readonly<{ do: 'applyComposite'; manifest: Manifest; tracked: Manifest; live: KubeObject | undefined }>
  /** Ends the reconcile unless a live read shows that the claim is not being deleted. */
  | Readonly<{ do: 'confirmLive'; object: KubeObject }>
  | Readonly<{ do: 'dropAnchor'; object: KubeObject }>
  | Readonly<{ do: 'publishSecret'; object: KubeObject; target: ObjectRef; source: KubeObject }>
  | Readonly<{ do: 'removeFormerSecrets'; object: KubeObject }>
  | Readonly<{ do: 'retireSecrets'; object: KubeObject; target?: ObjectRef }>
  | Readonly<{ do: 'removeFinalizer'; object: KubeObject; ifUnchanged: boolean }>
  | Readonly<{ do: 'event'; object: KubeObject; reason: string; message: string }>;

/** What the claim's status is to say once the steps are done. */
export type ClaimState =
  | Readonly<{ is: 'bound'; composite: ObjectRef }>
  | Readonly<{ is: 'awaitingTeardown'; composite: Composite }>
  | Readonly<{ is: 'refused'; message: string }>
  | Readonly<{ is: 'deleting'; waits: readonly Wait[] }>
  | Readonly<{ is: 'paused' }>;

export type ClaimPlan = Readonly<{ steps: readonly Step[]; state?: ClaimState }>;

/** For composites and anchors that have no claim. Neither plan waits for the other to succeed. */
export type OrphanPlan = Readonly<{ steps: readonly Step[]; nextDeadlineInMs?: number }>;

export type Plan = Readonly<{ claim: ClaimPlan; orphans: OrphanPlan }>;
