import type { Attempt, Cache, Client, Events, ServedApi } from '@leafward/core';
import type { Composer } from '@leafward/functions';
import type { KubeObject } from '@leafward/model';
import type { Definition } from '@leafward/model/api';
import type { Lookup } from './lookup.ts';

/** Requests under way for one composite, so that a huge one leaves room for the others. */
export const REQUESTS_PER_COMPOSITE = 8;

export type CompositeOptions = Readonly<{
  composer: Composer;
  /** `always` prunes as Crossplane does, without asking. */
  prune: 'safe' | 'always';
}>;

export type SharedCaches = Readonly<{
  compositions: Cache;
  revisions: Cache;
  /** Without it, each composite gets the revision that it has after all stages. */
  rollouts?: Cache;
  secrets: Cache;
  namespaces: Cache;
  functions: Cache;
  functionRevisions: Cache;
  usages: readonly Cache[];
  /** Of both kinds of ReleasedComposite. */
  released?: readonly Cache[];
}>;

/** The Secrets with the manifests of `before-delete` resources. */
export type StepStore = Readonly<{ namespace: string; secrets: Cache }>;

/** What observing one composite works with. The controller backs it with watches, and a plan with a copy of the cluster. */
export type Context = CompositeOptions &
  SharedCaches &
  Readonly<{
    runtime: Readonly<{ client: Client; events: Pick<Events, 'record'> }>;
    apis: Readonly<{ find(groupKind: string): Pick<ServedApi, 'definition'> | undefined }>;
    attempt: Pick<Attempt, 'releaseWorkerWhile'>;
    definition: Definition<KubeObject>;
    lookup: Lookup;
    /** Only the controller reads it. */
    stepStore?: StepStore;
    /** An object's `managedFields`. A plan has none, since its edit is known to be one. */
    managersOf?(object: KubeObject): Promise<readonly unknown[]>;
  }>;
