import {
  byOwnerUid,
  type Change,
  type Filter,
  matching,
  type Runtime,
  type StatusUpdate,
  skipInitial,
  startController,
  triggerKeys,
  triggerRelated,
} from '@leafward/core';
import { CLUSTER_ROLE } from '@leafward/definition';
import {
  type ConditionUpdate,
  CRD,
  controllerOf,
  describe,
  digRecord,
  isConditionTrue,
  type JsonObject,
  type Kind,
  type KubeObject,
  keyOf,
  ownersOf,
  refKey,
  SECRET,
  sameKind,
  timestamp,
  withConditions,
} from '@leafward/model';
import {
  AUTHORITY_SECRET,
  CALLER_SECRET,
  CLUSTER_ROLE_BINDING,
  DEPLOYMENT,
  DEPLOYMENT_RUNTIME_CONFIG,
  IMAGE_CONFIG,
  MANAGER_ACCOUNTS,
  MRD,
  PROVIDER_REVISION,
  SERVICE,
  SERVICE_ACCOUNT,
  WEBHOOK_KINDS,
} from '@leafward/model/api';
import pMap from 'p-map';
import { filter } from 'rxjs';
import { imageOf, inChargeOf, objectRefsOf, RUNTIME_HEALTHY } from '../state/revision.ts';
import { type Installed, packageKeyOf, type Store } from '../state/store.ts';
import { certificateSecrets, keepCallerCertificate, loadAuthority, storeCertificate } from './authority.ts';
import { decide } from './decide.ts';
import { unhealthy } from './health.ts';
import { isProvider } from './manifests.ts';
import { inBatches, type Observed, type Running, type Step } from './plan.ts';
import { isSameFamily } from './roles.ts';
import { hasWebhooks } from './webhooks.ts';

/** How often certificates are looked at, when nothing else brings a reconcile. */
const CERTIFICATE_CHECK_MS = 3_600_000;
const WITH_WEBHOOKS: readonly Kind[] = [CRD, MRD, ...WEBHOOK_KINDS];
const SHARED_BY_ALL: readonly string[] = [AUTHORITY_SECRET, CALLER_SECRET, ...MANAGER_ACCOUNTS];

type Options = Readonly<{ runtime: Runtime; store: Store; namespace: string }>;

function updateOf(revision: KubeObject, condition: ConditionUpdate, fields?: JsonObject) {
  const observedGeneration = revision.metadata.generation;
  const conditions = withConditions(revision, [{ ...condition, observedGeneration }], timestamp());
  return { object: revision, status: { ...digRecord(revision, 'status'), ...fields, conditions } };
}

/** Runs the revision in charge of each provider and function. A key is that of the package. */
export function startRuntimeController({ runtime, store, namespace }: Options): void {
  const { client, writer, log } = runtime;
  const watches = runtime.watches();
  const inNamespace = matching({}, namespace);
  const forAll: [Kind, Filter?][] = [
    [DEPLOYMENT, inNamespace],
    [SERVICE, inNamespace],
    [SERVICE_ACCOUNT, inNamespace],
    [SECRET, certificateSecrets(namespace)],
    [DEPLOYMENT_RUNTIME_CONFIG],
  ];
  const forProviders: [Kind, Filter?][] = [...forAll, [CLUSTER_ROLE], [CLUSTER_ROLE_BINDING]];

  async function observeRunning({ revisions }: Installed): Promise<Running | undefined> {
    const revision = inChargeOf(revisions);
    if (!revision) return undefined;
    const refs = objectRefsOf(revision).filter((ref) => WITH_WEBHOOKS.some((kind) => sameKind(kind, ref)));
    const objects = await Promise.all(refs.map((ref) => store.read(ref)));
    return {
      revision,
      authority: await loadAuthority(runtime, namespace),
      webhooks: objects.flatMap((object) => (object && hasWebhooks(object) ? [object] : [])),
      providers: store.cache(PROVIDER_REVISION).list(),
    };
  }

  async function observe(key: string): Promise<Observed | undefined> {
    const before = store.installed(key);
    // A FunctionRevision without an image was written by hand, to name an endpoint.
    if (!before?.type.hasRuntime || !before.revisions.some(imageOf)) return undefined;
    // The watches start with the first package that needs them.
    const needed = before.type.name === 'Provider' ? forProviders : forAll;
    const caches = new Map(
      await Promise.all(
        needed.map(async ([kind, part]) => [kind.kind, await watches.synced(kind, part)] as const),
      ),
    );
    const current = store.installed(key);
    if (!current) return undefined;
    const installed = { ...current, revisions: current.revisions.filter(imageOf) };
    const running = await observeRunning(installed);
    const deployments = installed.revisions.flatMap(
      ({ metadata }) => caches.get(DEPLOYMENT.kind)?.find(byOwnerUid, metadata.uid) ?? [],
    );
    return {
      ...installed,
      namespace,
      now: Date.now(),
      imageConfigs: store.imageConfigs,
      deployments,
      running,
      find: (ref) => caches.get(ref.kind)?.get(ref.name, ref.namespace),
    };
  }

  async function perform(step: Step): Promise<unknown> {
    switch (step.do) {
      case 'create':
        return client.create(step.manifest);
      case 'merge':
        return writer.merge(step.manifest, step.live);
      case 'patch':
        return client.mergePatch(step.object, step.patch);
      case 'delete':
        return client.delete(step.object);
      case 'issue':
        if (step.live) log.info(`renewing ${describe(step.manifest)}: ${step.reason}`);
        return storeCertificate(runtime, await loadAuthority(runtime, namespace), step);
    }
  }

  const everyPackage = () => store.allInstalled().map(({ pkg }) => keyOf(pkg));
  const packagesOwning = (object: KubeObject) =>
    ownersOf(object).flatMap((owner) => [store.get(refKey(owner)) ?? []].flat().map(packageKeyOf));

  function concerned({ object, previous, deleted }: Change): string[] {
    const isShared =
      sameKind(object, DEPLOYMENT_RUNTIME_CONFIG) || SHARED_BY_ALL.includes(object.metadata.name);
    // What has gone may have had a name that another package needs.
    const freesName = deleted && !!object.metadata.namespace;
    return isShared || freesName ? everyPackage() : [object, previous ?? []].flat().flatMap(packagesOwning);
  }

  function withFamily(object: KubeObject): string[] {
    const others = isProvider(object) ? store.cache(PROVIDER_REVISION).list() : [];
    return [object, ...others.filter((other) => isSameFamily(object, other))].map(packageKeyOf);
  }

  /** The revision as it is now, unless its spec has changed since the decision. */
  function stillAs(revision: KubeObject | undefined): KubeObject | undefined {
    const now = revision && store.get(keyOf(revision));
    const isSame =
      now?.metadata.uid === revision?.metadata.uid &&
      now?.metadata.generation === revision?.metadata.generation;
    return isSame ? now : undefined;
  }

  startController(runtime, {
    name: 'package-runtimes',
    triggers: [
      store.packageChanges$.pipe(triggerRelated(withFamily)),
      watches.changes$.pipe(skipInitial(), triggerKeys(concerned)),
      store.changesOf(IMAGE_CONFIG).pipe(skipInitial(), triggerKeys(everyPackage)),
      store.changesOf(...WITH_WEBHOOKS).pipe(
        filter(({ object }) => hasWebhooks(object) && !!controllerOf(object)),
        triggerRelated(packagesOwning),
      ),
    ],
    observe,
    decide,
    async act({ steps, health }, { type, revisions, running }, turn) {
      if (running) turn.requeueAfter(health?.recheckAfterMs ?? CERTIFICATE_CHECK_MS);
      if (health && type.name === 'Function') await keepCallerCertificate(runtime, namespace);
      for (const batch of inBatches(steps))
        await pMap(batch, perform, { stopOnError: false }).catch(({ errors }: AggregateError) =>
          Promise.reject(errors[0]),
        );
      // Or a revision that is put in charge again would count as healthy before its pod is back.
      const hasPod = ({ metadata }: KubeObject) =>
        watches.cache(DEPLOYMENT, inNamespace).find(byOwnerUid, metadata.uid).length > 0;
      for (const revision of revisions) {
        if (revision === running?.revision || !isConditionTrue(revision, RUNTIME_HEALTHY) || hasPod(revision))
          continue;
        await writer.status(
          revision,
          updateOf(revision, unhealthy('it is inactive, so it has no pod')).status,
        );
      }
    },
    status(_, { running }, { health, fields, steps }): StatusUpdate | undefined {
      const revision = stillAs(running?.revision);
      if (!revision || !health) return undefined;
      const isStarting =
        steps.length > 0 && isProvider(revision) && !isConditionTrue(revision, RUNTIME_HEALTHY);
      return {
        ...updateOf(revision, health.condition, fields),
        isProgress: isStarting && health.condition.status !== 'True',
      };
    },
    failureStatus(message, key) {
      const revision = inChargeOf(store.installed(key)?.revisions ?? []);
      return (
        revision && { ...updateOf(revision, unhealthy(message)), warning: { reason: 'SyncPackage', message } }
      );
    },
  });
}
