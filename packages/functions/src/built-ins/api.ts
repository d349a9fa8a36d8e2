import type { ConditionUpdate, ConnectionDetails, JsonObject, Kind, Manifest } from '@leafward/model';
import type { ResourceSelector } from '../contract.ts';

// Crossplane's function protocol, as plain values.

export type ObservedResource = Readonly<{ resource: Manifest; connectionDetails: ConnectionDetails }>;

export type WantedResource = Readonly<{
  resource: JsonObject;
  /** Only the composite's are published. */
  connectionDetails?: ConnectionDetails;
  /** Left out, a later step decides. A resource that no step calls ready is not. */
  ready?: boolean;
}>;

/** `resources` is keyed by composition resource name. */
export type State<Resource> = Readonly<{ composite: Resource; resources: ReadonlyMap<string, Resource> }>;

export type FunctionRequest = Readonly<{
  observed: State<ObservedResource>;
  /** What the earlier steps want. */
  desired: State<WantedResource>;
  input?: JsonObject;
  context: JsonObject;
  credentials: ReadonlyMap<string, ConnectionDetails>;
  requiredResources: ReadonlyMap<string, readonly Manifest[]>;
  requiredSchemas: ReadonlyMap<string, JsonObject | undefined>;
}>;

export type FunctionResult = Readonly<{
  /** Fatal stops the pipeline, and nothing is written or pruned. The others become events. */
  severity: 'Normal' | 'Warning' | 'Fatal';
  message: string;
  reason?: string;
  forClaim?: boolean;
}>;

export type FunctionCondition = ConditionUpdate & Readonly<{ forClaim?: boolean }>;

/** The function is called again with these, until it asks for the same as the time before. */
export type Requirements = Readonly<{
  resources?: Readonly<Record<string, ResourceSelector>>;
  schemas?: Readonly<Record<string, Kind>>;
}>;

export type FunctionResponse = Readonly<{
  /** Replaces what the earlier steps want. Left out, that stands. */
  desired?: State<WantedResource>;
  context?: JsonObject;
  results?: readonly FunctionResult[];
  conditions?: readonly FunctionCondition[];
  requirements?: Requirements;
  /** Composes again after this long, even if nothing in the cluster has changed. */
  ttlMs?: number;
}>;

/** The default export of a file given as `--function NAME=./file.js`. If it throws, the step fails. */
export type CompositionFunction = (request: FunctionRequest) => FunctionResponse | Promise<FunctionResponse>;
