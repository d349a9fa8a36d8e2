import type {
  ConditionUpdate,
  ConnectionDetails,
  JsonObject,
  Kind,
  Labels,
  Manifest,
  SequenceOrder,
  SequencePlace,
} from '@leafward/model';
import { ANNOTATION, digString } from '@leafward/model';
import type { CompositionSpec } from '@leafward/model/api';
import type { FunctionTls } from './remote/tls.ts';

export type Observed = Readonly<{ object: Manifest; connectionDetails: ConnectionDetails }>;

export type ComposeRequest = Readonly<{
  /** Already carries the `crossplane.io/composite` label, and the claim's labels if it has a claim. */
  composite: Observed;
  /** What it has composed, in the order of its inventory. */
  resources: readonly Observed[];
  composition: CompositionSpec;
  /** What the first step finds in its context. Only `render` has any. */
  context?: JsonObject;
}>;

export type ResourceSelector = Kind &
  Readonly<{ namespace?: string; matchName?: string; matchLabels?: Labels }>;

/** What is known of the Function that a step names. All of it is absent if there is none. */
export type InstalledFunction = Readonly<{
  package?: string;
  /** Its own, for what they say about running the package on this machine. */
  annotations?: Labels;
  pullPolicy?: string;
  /** That of its active revision. */
  endpoint?: string;
  /** Reads the certificates for that endpoint. */
  tls?(): Promise<FunctionTls>;
  /** Its annotation `leafward.dev/built-in`. */
  builtIn?: string;
  /** It is only a file, so there is no running package and no live resource for a built-in to take over. */
  isOffline?: boolean;
}>;

export const installedFunctionOf = (object: Manifest | undefined): InstalledFunction => ({
  package: digString(object, 'spec', 'package'),
  annotations: object?.metadata.annotations,
  pullPolicy: digString(object, 'spec', 'packagePullPolicy'),
  builtIn: digString(object, 'metadata', 'annotations', ANNOTATION.builtIn),
});

/** Everything that composing needs from outside. The controller backs it with caches, `render` with files. */
export type Surroundings = Readonly<{
  requiredResources(selector: ResourceSelector): Promise<readonly Manifest[]>;
  requiredSchema(kind: Kind): Promise<JsonObject | undefined>;
  /** Rejects if the Secret is missing. */
  secret(ref: Readonly<{ namespace: string; name: string }>): Promise<ConnectionDetails>;
  installedFunction(name: string): Promise<InstalledFunction>;
  /** No remembered reply will do. */
  callsAfresh?: boolean;
}>;

export type DesiredResource = Readonly<{
  /** Named and stamped with Crossplane's labels, annotation and controller reference. */
  object: Manifest;
  /** The live object that this stands for, also across `renamed-from` and for unnamed templates. */
  observed?: Manifest;
  /** Its name comes from the composite's UID, and neither from a template nor from a live object. */
  nameIsDerived: boolean;
  /** Where sequencer rules put it. */
  places: readonly SequencePlace[];
  ready: boolean;
}>;

export type SkippedResource = Readonly<{
  observed?: Manifest;
  message: string;
  /** Set for a `before-delete` resource. Its kind is right, but a patch may yet change its name. */
  step?: Manifest;
}>;

export type Result = Readonly<{
  severity: 'Normal' | 'Warning' | 'Fatal';
  step?: string;
  reason?: string;
  message: string;
  forClaim: boolean;
}>;

export type PipelineReport = Readonly<{
  results: readonly Result[];
  conditions: readonly (ConditionUpdate & Readonly<{ forClaim: boolean }>)[];
}>;

export type Composed = PipelineReport &
  Readonly<{
    ok: true;
    /** Pipelines are applied server-side. Resources mode creates and merge-patches. */
    write: 'apply' | 'merge';
    /** By composition resource name, in the order for the inventory. */
    resources: ReadonlyMap<string, DesiredResource>;
    /** Still wanted, but not rendered this time: neither written nor pruned, and the composite is unready. */
    skipped: ReadonlyMap<string, SkippedResource>;
    /** The composite's own fields to merge in: `status`, and in Resources mode also `spec` and `metadata`. */
    composite: JsonObject;
    connectionDetails: ConnectionDetails;
    /** Keys that templates declare and whose source is missing. Undefined if a step does not say what it declares. */
    awaitedDetails?: readonly string[];
    /** Set when a function overrides the composite's readiness. */
    ready?: boolean;
    /** From a resource name to the names that it depends on, as sequencer rules declare. */
    order: SequenceOrder;
    context: JsonObject;
    /** The shortest TTL of a function that is not built in. */
    ttlMs?: number;
  }>;

/** Nothing may be written or pruned after this. `message` names the step, the field and the cause. */
export type Failed = PipelineReport &
  Readonly<{
    ok: false;
    message: string;
    source?: SourceLine;
    /** The step might succeed if its function's package were running. */
    needsPackage?: boolean;
  }>;

/** A line of a template: the path of its string in the Composition, and the line in that string, from 1. */
export type SourceLine = Readonly<{ path: readonly (string | number)[]; line: number }>;

/** The wanted objects, by composition resource name. */
export const objectsByName = ({ resources }: Composed): Map<string, Manifest> =>
  new Map([...resources].map(([name, { object }]) => [name, object]));
