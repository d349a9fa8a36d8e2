import type { Blocker } from './blockers.ts';
import { machineryOf } from './composite.ts';
import type { Condition } from './conditions.ts';
import type { JsonObject } from './json.ts';
import type { KubeObject, Labels, Manifest, ObjectRef, Propagation } from './object.ts';

// The fields that every claim and composite has beside those of its XRD. The API server checks them against the
// generated CRD, so a view is the object itself under a narrower type, and costs nothing.

export type NameRef = Readonly<{ name: string }>;
export type LabelSelector = Readonly<{ matchLabels?: Labels }>;

/** How a claim or composite chooses its Composition and revision. */
export type SelectionFields = Readonly<{
  compositionRef?: NameRef;
  compositionSelector?: LabelSelector;
  compositionRevisionRef?: NameRef;
  compositionRevisionSelector?: LabelSelector;
  compositionUpdatePolicy?: 'Automatic' | 'Manual';
}>;

export type InstanceStatus = JsonObject &
  Readonly<{
    conditions?: readonly Condition[];
    blockers?: readonly Blocker[];
    observedGeneration?: number;
    connectionDetails?: Readonly<{ lastPublishedTime?: string }>;
    /** The custom conditions that pass from a composite to its claim. */
    claimConditionTypes?: readonly string[];
  }>;

export type ClaimSpec = JsonObject &
  SelectionFields &
  Readonly<{
    resourceRef?: ObjectRef;
    compositeDeletePolicy?: Propagation;
    writeConnectionSecretToRef?: NameRef;
  }>;

/** Selection and inventory are elsewhere in a v2 composite. Read them with `selectionOf` and `inventoryOf`. */
export type CompositeSpec = JsonObject &
  Readonly<{ claimRef?: ObjectRef; writeConnectionSecretToRef?: NameRef & Readonly<{ namespace: string }> }>;

export type Claim<Base extends Manifest = KubeObject> = Base &
  Readonly<{ spec?: ClaimSpec; status?: InstanceStatus }>;

export type Composite<Base extends Manifest = KubeObject> = Base &
  Readonly<{ spec?: CompositeSpec; status?: InstanceStatus }>;

export const asClaim = <Base extends Manifest>(object: Base) => object as Claim<Base>;

export const asComposite = <Base extends Manifest>(object: Base) => object as Composite<Base>;

/** The selection of a claim, or of a composite of any scope. */
export const selectionOf = (instance: Manifest): SelectionFields => machineryOf(instance);

/** Whether the status describes the present spec. */
export const isCaughtUp = ({ metadata, status }: Claim | Composite): boolean =>
  status?.observedGeneration === metadata.generation;
