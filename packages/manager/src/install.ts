import { setTimeout as sleep } from 'node:timers/promises';
import {
  backoffMs,
  isStale,
  matching,
  type Runtime,
  startController,
  triggerKeys,
  triggerSelf,
  UnknownKindError,
} from '@leafward/core';
import {
  CRD,
  describe,
  hasLabels,
  INSTALLED_LABELS,
  isConditionTrue,
  keyOf,
  type Manifest,
  refOf,
  UserError,
} from '@leafward/model';
import type { CustomKind } from '@leafward/model/api';
import { filter, of } from 'rxjs';

const ATTEMPTS = 40;

/** Another replica may be installing the same things, and a new CRD takes a moment to be served. */
async function persistently(what: string, attempt: () => Promise<boolean>): Promise<void> {
  for (let failures = 0; failures < ATTEMPTS; failures++) {
    try {
      if (await attempt()) return;
    } catch (error) {
      if (!isStale(error)) throw error;
    }
    await sleep(backoffMs(failures, 2_000));
  }
  throw new UserError(`${what} was not accepted in time; look at its status with kubectl`);
}

async function installOne({ client, writer }: Runtime, manifest: Manifest): Promise<boolean> {
  const labels = { ...manifest.metadata.labels, ...INSTALLED_LABELS };
  const live = await client.get(refOf(manifest));
  // A CRD that Crossplane installed stays as it is, so that Crossplane can come back.
  const isOthers = live && live.kind === CRD.kind && !hasLabels(live, INSTALLED_LABELS);
  const installed = isOthers
    ? live
    : await writer.apply({ ...manifest, metadata: { ...manifest.metadata, labels } }, 'leafward', live);
  return installed.kind !== CRD.kind || isConditionTrue(installed, 'Established');
}

/** Creates or updates what is not as it should be, and returns once every kind is served. */
export async function install(
  runtime: Runtime,
  kinds: readonly CustomKind[],
  policies: readonly Manifest[],
): Promise<void> {
  const { discovery } = runtime.client;
  await Promise.all(policies.slice(0, 1).map((policy) => discovery.resolve(policy))).catch((error) => {
    if (!(error instanceof UnknownKindError)) throw error;
    throw new UserError(
      'this cluster has no ValidatingAdmissionPolicy; Leafward needs Kubernetes 1.30 or later',
    );
  });
  await Promise.all(
    [...policies, ...kinds.map((kind) => kind.crd())].map((manifest) =>
      persistently(`${manifest.kind} ${manifest.metadata.name}`, () => installOne(runtime, manifest)),
    ),
  );
  await Promise.all(
    kinds.map((kind) =>
      persistently(`the CRD of ${kind.kind}`, async () => (await discovery.findServed(kind)) !== undefined),
    ),
  );
}

/** Puts a deleted policy back. An edit stays until the next start, or replicas of two versions would fight. */
export async function keepInstalled(runtime: Runtime, policies: readonly Manifest[]): Promise<void> {
  const byKey = new Map(policies.map((policy) => [keyOf(policy), policy]));
  const watches = runtime.watches();
  const cacheOf = (policy: Manifest) => watches.synced(policy, matching(INSTALLED_LABELS));
  const removals$ = watches.changes$.pipe(
    filter(({ deleted }) => deleted),
    triggerSelf(),
  );
  startController(runtime, {
    name: 'policies',
    triggers: [removals$, of(byKey).pipe(triggerKeys((all) => all.keys()))],
    async observe(key) {
      const policy = byKey.get(key);
      return policy && { policy, live: (await cacheOf(policy)).get(policy.metadata.name) };
    },
    decide: ({ policy, live }) => (live ? undefined : policy),
    async act(missing) {
      if (!missing) return;
      await installOne(runtime, missing);
      runtime.log.warn(`${describe(missing)} was removed, and is back`);
    },
  });
  await Promise.all(policies.map(cacheOf));
}
