import { type JsonObject, type KubeObject, type Manifest, type ObjectRef, sameKind } from '@leafward/model';
import { CLUSTER_ROLE_BINDING, DEPLOYMENT } from '@leafward/model/api';
import type { Installed } from '../state/store.ts';
import type { KeyPair, Purpose } from './certificates.ts';
import type { Health } from './health.ts';

/** What there is while a revision is in charge. */
export type Running = Readonly<{
  revision: KubeObject;
  authority: KeyPair;
  /** Those of the revision's objects that the API server calls its pod for. */
  webhooks: readonly KubeObject[];
  /** The revisions of all providers. */
  providers: readonly KubeObject[];
}>;

export type Observed = Installed &
  Readonly<{
    namespace: string;
    now: number;
    imageConfigs: readonly KubeObject[];
    /** Those that the package's revisions control. */
    deployments: readonly KubeObject[];
    running?: Running;
    /** A runtime config, a role or a binding, or an object in the packages' namespace. */
    find(ref: ObjectRef): KubeObject | undefined;
  }>;

export type Step = Readonly<
  | { do: 'create'; manifest: Manifest }
  | { do: 'merge'; manifest: Manifest; live: KubeObject | undefined }
  | { do: 'patch'; object: KubeObject; patch: JsonObject }
  | { do: 'delete'; object: KubeObject }
  /** Puts a new certificate in the Secret, which has this metadata. */
  | { do: 'issue'; manifest: Manifest; live: KubeObject | undefined; purpose: Purpose; reason: string }
>;

export type Plan = Readonly<{
  steps: readonly Step[];
  /** Of the revision in charge. Absent while its pod waits for the package's objects. */
  health?: Health;
  /** More of that revision's status. */
  fields?: JsonObject;
}>;

/** It makes something that a pod will need, and that does nothing until there is one. */
const isPreparation = (step: Step | undefined) =>
  !!step &&
  'manifest' in step &&
  (step.do === 'create' || !step.live) &&
  ![DEPLOYMENT, CLUSTER_ROLE_BINDING].some((kind) => sameKind(kind, step.manifest));

/** The steps in their order, with those together that need not wait for each other. */
export function inBatches(steps: readonly Step[]): Step[][] {
  const batches: Step[][] = [];
  for (const step of steps) {
    const last = batches.at(-1);
    if (last && isPreparation(step) && isPreparation(last[0])) last.push(step);
    else batches.push([step]);
  }
  return batches;
}
