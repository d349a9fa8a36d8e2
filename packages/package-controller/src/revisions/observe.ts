import type { Turn } from '@leafward/core';
import { isBuiltInPackage } from '@leafward/functions';
import {
  CRD,
  isDeleting,
  isPaused,
  type KubeObject,
  type Manifest,
  messageOf,
  refOf,
  UserError,
} from '@leafward/model';
import { ACTIVATION_POLICY, type LockDependency } from '@leafward/model/api';
import type { Content } from '@leafward/xpkg/content';
import { isDigest } from '@leafward/xpkg/reference';
import type { Shared } from '../context.ts';
import { isGivenUp, wantedRevisionOf } from '../packages/decide.ts';
import { servedByOf } from '../packages/served.ts';
import { isRemoving } from '../removal/decide.ts';
import { trustBundle } from '../runtime/authority.ts';
import { hasWebhooks, withWebhooks } from '../runtime/webhooks.ts';
import { belongingsOf, syncBelongings } from '../state/belongings.ts';
import { crdNamesFor } from '../state/definitions.ts';
import {
  CHECKED,
  currentCondition,
  imageOf,
  inChargeOf,
  isActive,
  isManual,
  stateOf,
} from '../state/revision.ts';
import { packageKeyOf } from '../state/store.ts';
import { resolve } from './decide/dependencies.ts';
import { isInPlace } from './decide/installed.ts';
import { droppedVersionsOf, type Found, manifestsOf } from './decide/objects.ts';
import type { Observed } from './decide/plan.ts';
import { tagsNamedIn } from './decide/versions.ts';

/** A revision that has work to do, with its package. */
function standingOf({ store, addressedFunctions }: Shared, key: string) {
  const revision = store.get(key);
  const installed = revision && store.installed(packageKeyOf(revision));
  if (!revision || !installed || !imageOf(revision) || isDeleting(revision) || isRemoving(installed))
    return undefined;
  if (isPaused(revision) || servedByOf(installed, addressedFunctions)) return undefined;
  const isInCharge = revision === inChargeOf(installed.revisions);
  const isCandidate = revision === wantedRevisionOf(installed) && !isGivenUp(revision, installed.pkg);
  if (!isInCharge && (!isCandidate || currentCondition(revision, CHECKED)?.status === 'True'))
    return undefined;
  // Until the package controller has adopted it, what it depends on is not known.
  if (isInCharge && !stateOf(revision).activatedAt) return undefined;
  return {
    installed,
    revision,
    isInCharge,
    mayAddDependencies: isActive(revision) || !isManual(installed.pkg),
  };
}

/** Crossplane records only the start of a digest, in the revision's name. */
async function contentOf({ puller }: Shared, revision: KubeObject): Promise<Content> {
  const recorded = stateOf(revision).digest;
  const digest = recorded ?? (await puller.digestOf(revision));
  const start = digest.replace('sha256:', '').slice(0, 12);
  if (!recorded && !revision.metadata.name.endsWith(start))
    throw new UserError(
      'the tag now stands for another image. Name the version that you want in spec.package',
    );
  return puller.contentOf(revision, digest);
}

async function tagsOf({ puller }: Shared, revision: KubeObject, dependency: LockDependency) {
  const { package: source, constraints } = dependency;
  if (isDigest(constraints)) return [];
  return puller
    .tagsOf(source, revision)
    .catch((error) => (isBuiltInPackage({ package: source }) ? tagsNamedIn(constraints) : messageOf(error)));
}

async function find({ runtime, store }: Shared, wanted: Manifest): Promise<Found> {
  const live = await store.read(refOf(wanted));
  const crds = crdNamesFor(wanted).flatMap((name) => store.cache(CRD).get(name) ?? []);
  if (droppedVersionsOf({ wanted, crds }).length === 0) return { wanted, live, crds };
  // A version that is kept needs its schema, which the cache leaves out.
  const whole = await Promise.all(crds.map((crd) => runtime.client.get(refOf(crd))));
  return { wanted, live, crds: whole.flatMap((crd) => crd ?? []) };
}

async function findAll(
  shared: Shared,
  pkg: KubeObject,
  revision: KubeObject,
  content: Content,
): Promise<Found[]> {
  const { runtime, store, namespace } = shared;
  const manifests = manifestsOf(content, revision, store.cache(ACTIVATION_POLICY).list());
  const caBundle =
    pkg.kind === 'Provider' && manifests.some(hasWebhooks) && (await trustBundle(runtime, namespace));
  const wired = caBundle
    ? manifests.map((manifest) =>
        withWebhooks(manifest, { packageName: pkg.metadata.name, namespace, caBundle }),
      )
    : manifests;
  return Promise.all(wired.map((wanted) => find(shared, wanted)));
}

/** The slow part, for which other revisions need not wait. */
async function askRegistries(shared: Shared, standing: NonNullable<ReturnType<typeof standingOf>>) {
  const { store } = shared;
  const { installed, revision, isInCharge, mayAddDependencies } = standing;
  const contentIfNeeded = async () => {
    await syncBelongings(store, installed);
    const isNeeded =
      !isInCharge || !isInPlace(installed.pkg, revision, belongingsOf(store, installed).objects);
    return isNeeded ? contentOf(shared, revision).catch(messageOf) : undefined;
  };
  const missing = mayAddDependencies ? resolve(store.graph, installed.pkg, revision).missing : [];
  const [content, ...tags] = await Promise.all([
    contentIfNeeded(),
    ...missing.map(
      async (dependency) => [dependency.package, await tagsOf(shared, revision, dependency)] as const,
    ),
  ]);
  return { content, tags: new Map(tags) };
}

export async function observe(shared: Shared, key: string, turn: Turn): Promise<Observed | undefined> {
  const { store } = shared;
  const before = standingOf(shared, key);
  if (!before) return undefined;
  const { content, tags } = await turn.releaseWorkerWhile(askRegistries(shared, before));
  // Whatever has changed meanwhile brings another reconcile.
  const now = standingOf(shared, key);
  if (now?.revision.metadata.uid !== before.revision.metadata.uid || now.isInCharge !== before.isInCharge)
    return undefined;
  const { installed, revision, isInCharge, mayAddDependencies } = now;
  const { pkg } = installed;
  const { graph } = store;
  const { objects } = belongingsOf(store, installed);
  if (content === undefined && !isInPlace(pkg, revision, objects)) return undefined;
  const packagesInCharge = new Map(
    graph.packages.flatMap((other) => {
      const running = inChargeOf(other.revisions);
      return running ? [[running.metadata.uid, other.pkg] as const] : [];
    }),
  );
  const pulled =
    typeof content === 'string'
      ? { error: content }
      : content && { content, found: await findAll(shared, pkg, revision, content) };
  return { pkg, revision, packagesInCharge, isInCharge, mayAddDependencies, graph, objects, tags, pulled };
}
