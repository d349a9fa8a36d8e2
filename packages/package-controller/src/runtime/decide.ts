// What runs for a package: the pod of the revision in charge, and all that the pod needs.
import { digestsOf } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  controllerOf,
  controllerRefTo,
  describe,
  describeRef,
  digArray,
  digRecord,
  digString,
  isConditionTrue,
  isDeleting,
  isOwnedBy,
  isPaused,
  type JsonObject,
  type KubeObject,
  type Manifest,
  mergePatchBetween,
  ownersOf,
  ownersWith,
  refOf,
  SECRET,
  sameJson,
  timestamp,
} from '@leafward/model';
import {
  CLUSTER_ROLE_BINDING,
  DEPLOYMENT,
  DEPLOYMENT_RUNTIME_CONFIG,
  endpointOf,
  imageSettingsOf,
  MANAGER_ACCOUNTS,
  PACKAGE_LABEL,
  packageTypeOf,
  providerRoleName,
  SERVICE_ACCOUNT,
} from '@leafward/model/api';
import {
  currentCondition,
  imageOf,
  objectRefsOf,
  REVISION_HEALTHY,
  RUNTIME_HEALTHY,
  stateOf,
} from '../state/revision.ts';
import { bundleOf, type Purpose, reasonToIssue } from './certificates.ts';
import { healthOf, unhealthy } from './health.ts';
import {
  accountOf,
  type Blueprint,
  certificatesOf,
  deploymentNameOf,
  deploymentOf,
  isProvider,
  selectorOf,
  serviceOf,
} from './manifests.ts';
import type { Observed, Plan, Running, Step } from './plan.ts';
import { bindingOf, grantsAll, missingLabels, rolesOf } from './roles.ts';
import { withTrust } from './webhooks.ts';

type Seen = Observed & Running;

const isOf = (revision: Manifest) => (object: Manifest) =>
  controllerOf(object)?.uid === revision.metadata.uid;
const selectorIn = (deployment: Manifest | undefined) =>
  digRecord(deployment, 'spec', 'selector', 'matchLabels');

/** Stops these pods, and takes a provider's rights from their service accounts. */
function stopping(
  { find }: Observed,
  deployments: readonly KubeObject[],
  idle: readonly KubeObject[],
): Step[] {
  const bindings = idle
    .filter(isProvider)
    .flatMap(
      ({ metadata }) =>
        find({ ...CLUSTER_ROLE_BINDING, name: providerRoleName(metadata.name, 'system') }) ?? [],
    )
    .filter((binding) => digArray(binding, 'subjects').length > 0);
  return [
    ...deployments.filter((object) => !isDeleting(object)).map((object): Step => ({ do: 'delete', object })),
    ...bindings.map((object): Step => ({ do: 'patch', object, patch: { subjects: null } })),
  ];
}

/** Whom the object belongs to, unless that is this package, or nobody and it was made for this package. */
function strangerTo({ pkg, revisions }: Seen, live: KubeObject): string | undefined {
  const controller = controllerOf(live);
  if (controller) {
    // By name, for an object that was restored from a backup.
    const isOurs = [pkg, ...revisions].some(
      ({ kind, metadata }) => kind === controller.kind && metadata.name === controller.name,
    );
    return isOurs ? undefined : describeRef(controller);
  }
  const selector = selectorIn(live) ?? digRecord(live, 'spec', 'selector');
  const labels = [PACKAGE_LABEL.provider, PACKAGE_LABEL.function];
  const isForIt = labels.some((label) => selector?.[label] === pkg.metadata.name);
  return isForIt || live.kind === SECRET.kind ? undefined : 'someone else';
}

/** The revision takes over what the one before it controlled. */
const controlling = (revision: KubeObject, object: KubeObject): Step[] =>
  isOf(revision)(object)
    ? []
    : [{ do: 'patch', object, patch: { metadata: { ownerReferences: ownersWith(object, revision) } } }];

function secretSteps(seen: Seen, service: string, hasPod: boolean): Step[] {
  const { revision, namespace, authority, now, find } = seen;
  const serverNames = [service, `${service}.${namespace}`, `${service}.${namespace}.svc`];
  return certificatesOf(revision).flatMap(({ use, name }): Step[] => {
    const live = find({ ...SECRET, name, namespace });
    const purpose: Purpose = { use, names: use === 'server' ? serverNames : [revision.metadata.name] };
    const reason = reasonToIssue(live, purpose, authority, now);
    if (live && !reason) return controlling(revision, live);
    const metadata = {
      name,
      namespace,
      ownerReferences: live ? ownersWith(live, revision) : [controllerRefTo(revision)],
      annotations: hasPod ? { [ANNOTATION.renewedAt]: timestamp(new Date(now)) } : undefined,
    };
    return [{ do: 'issue', manifest: { ...SECRET, metadata }, live, purpose, reason: reason ?? '' }];
  });
}

/** A function reads its certificate once, so a new one has to restart the pod. */
function renewalOf({ revision, namespace, find }: Seen, steps: readonly Step[]) {
  const secrets = [
    ...certificatesOf(revision).flatMap(({ name }) => find({ ...SECRET, name, namespace }) ?? []),
    ...steps.flatMap((step) => (step.do === 'issue' ? [step.manifest] : [])),
  ];
  const latest = secrets
    .flatMap((secret) => annotationOf(secret, ANNOTATION.renewedAt) ?? [])
    .sort()
    .at(-1);
  return latest ? { [ANNOTATION.renewedAt]: latest } : {};
}

/** Crossplane has webhooks trust the provider's own certificate, which does for as long as that stays. */
function trustSteps(seen: Seen, secrets: readonly Step[]): Step[] {
  const { pkg, revision, namespace, authority, webhooks, find } = seen;
  const name = digString(revision, 'spec', 'tlsServerSecretName') ?? '';
  const isRenewed = secrets.some((step) => step.do === 'issue' && step.purpose.use === 'server');
  const served = isRenewed ? undefined : digString(find({ ...SECRET, name, namespace }), 'data', 'tls.crt');
  return webhooks.flatMap((object): Step[] => {
    const patchFor = (caBundle: string) =>
      mergePatchBetween(object, withTrust(object, { packageName: pkg.metadata.name, namespace, caBundle }));
    const patch = patchFor(bundleOf(authority));
    return patch && (!served || patchFor(served)) ? [{ do: 'patch', object, patch }] : [];
  });
}

/** Several packages may share an account that a runtime config names, and someone else may have made it. */
function accountSteps({ revision, revisions, namespace, find }: Seen, wanted: Manifest): Step[] {
  const live = find(refOf(wanted));
  const pullSecrets = [
    ...digArray(live, 'imagePullSecrets'),
    ...digArray(revision, 'spec', 'packagePullSecrets'),
    ...MANAGER_ACCOUNTS.flatMap((name) =>
      digArray(find({ ...SERVICE_ACCOUNT, name, namespace }), 'imagePullSecrets'),
    ),
  ];
  const names = new Set(pullSecrets.flatMap((secret) => digString(secret, 'name') ?? []));
  const imagePullSecrets = names.size > 0 ? [...names].map((name) => ({ name })) : undefined;
  if (!live) return [{ do: 'create', manifest: { ...wanted, imagePullSecrets } }];

  const owners = ownersOf(live);
  const joins = owners.some((owner) => packageTypeOf(owner)) && !isOwnedBy(live, revision);
  const isShared = controllerOf(live) && !revisions.some((own) => isOf(own)(live));
  const joined = isShared
    ? [...owners, { ...controllerRefTo(revision), controller: false }]
    : ownersWith(live, revision);
  const { labels, annotations } = wanted.metadata;
  const metadata = {
    ...live.metadata,
    ...(labels && { labels: { ...live.metadata.labels, ...labels } }),
    ...(annotations && { annotations: { ...live.metadata.annotations, ...annotations } }),
    ...(joins && { ownerReferences: joined }),
  };
  // Two runtime configs may disagree about one account, and the one of its controller then counts.
  const next = {
    ...live,
    metadata: isShared && !joins ? live.metadata : metadata,
    ...(imagePullSecrets && { imagePullSecrets }),
  };
  const patch = mergePatchBetween(live, next);
  return patch ? [{ do: 'patch', object: live, patch }] : [];
}

function roleSteps({ revision, providers, find }: Seen): Step[] {
  return rolesOf(revision, providers).flatMap((manifest): Step[] => {
    const object = find(refOf(manifest));
    if (!object) return [{ do: 'create', manifest }];
    const rules = grantsAll(object, manifest) ? undefined : manifest.rules;
    const labels = missingLabels(object, manifest);
    const metadata = { labels, ownerReferences: ownersWith(object, revision) };
    return rules || labels || !isOf(revision)(object)
      ? [{ do: 'patch', object, patch: { metadata, rules } }]
      : [];
  });
}

function bindingSteps({ revision, namespace, find }: Seen, account: string): Step[] {
  const manifest = bindingOf(revision, namespace, account);
  const object = find(refOf(manifest));
  if (!object) return [{ do: 'create', manifest }];
  if (isOf(revision)(object) && sameJson(object.subjects, manifest.subjects)) return [];
  const metadata = { ownerReferences: ownersWith(object, revision) };
  return [{ do: 'patch', object, patch: { metadata, subjects: manifest.subjects } }];
}

const ADOPTED = '.adopted';

/**
 * Each release of Crossplane writes a slightly different pod. One that it started is left as it is until something
 * that it is made from changes.
 */
function deploymentSteps(revision: KubeObject, wanted: Manifest, live: KubeObject | undefined): Step[] {
  const { labels, annotations } = wanted.metadata;
  const digest = digestsOf({ ...wanted, metadata: { name: '', labels, annotations } }).values ?? '';
  const recorded = live && annotationOf(live, ANNOTATION.madeFrom);
  const metadata = { ...wanted.metadata, annotations: { ...annotations, [ANNOTATION.madeFrom]: digest } };
  if (!live || recorded === digest) return [{ do: 'merge', manifest: { ...wanted, metadata }, live }];
  if (recorded === digest + ADOPTED) return [];
  const renewedAt = (deployment: Manifest) =>
    digString(deployment, 'spec', 'template', 'metadata', 'annotations', ANNOTATION.renewedAt);
  const isRenewed = renewedAt(wanted) !== renewedAt(live);
  if (!recorded && isOf(revision)(live) && !isRenewed) {
    const patch = { metadata: { annotations: { [ANNOTATION.madeFrom]: digest + ADOPTED } } };
    return [{ do: 'patch', object: live, patch }];
  }
  // The whole spec, so that what a runtime config no longer says goes.
  const spec = mergePatchBetween(digRecord(live, 'spec') ?? {}, JSON.parse(JSON.stringify(wanted.spec)));
  const patch = { metadata: { ...metadata, ownerReferences: ownersWith(live, revision) }, spec };
  return [{ do: 'patch', object: live, patch }];
}

function blueprintOf({ revision, namespace, imageConfigs, find }: Seen): Blueprint | string {
  // Only in Crossplane v1. A pod that was written without it would lose its settings, and often its credentials.
  if (digRecord(revision, 'spec', 'controllerConfigRef'))
    return 'Leafward reads no ControllerConfig, and leaves this pod as it is. Replace controllerConfigRef with a runtimeConfigRef';
  const { image, pullSecret, runtimeConfig: chosen } = imageSettingsOf(imageConfigs, imageOf(revision));
  const name = chosen ?? digString(revision, 'spec', 'runtimeConfigRef', 'name') ?? 'default';
  const runtimeConfig = find({ ...DEPLOYMENT_RUNTIME_CONFIG, name });
  if (!runtimeConfig && name !== 'default') return `DeploymentRuntimeConfig ${name} does not exist`;
  return { revision, namespace, image, pullSecret, runtimeConfig };
}

/** Webhooks call the Service that has the package's name, whatever a runtime config would name it. */
function serviceFor({ pkg, webhooks }: Seen, blueprint: Blueprint, selector: JsonObject): Manifest {
  const service = serviceOf(blueprint, selector);
  return webhooks.length > 0
    ? { ...service, metadata: { ...service.metadata, name: pkg.metadata.name } }
    : service;
}

function decideRunning(seen: Seen): Plan {
  const { revision, revisions, namespace, deployments, now, find } = seen;
  const { fallback, isProven } = stateOf(revision);
  const hasRun = deployments.some(isOf(revision)) || isConditionTrue(revision, RUNTIME_HEALTHY) || isProven;
  if (!hasRun && currentCondition(revision, REVISION_HEALTHY)?.status !== 'True')
    // Without rights on the kinds that are there so far, Leafward could not tell that it is safe to delete them.
    return { steps: isProvider(revision) && objectRefsOf(revision).length > 0 ? roleSteps(seen) : [] };
  const refusing = (problem: string): Plan => ({ steps: [], health: { condition: unhealthy(problem) } });
  const blueprint = blueprintOf(seen);
  if (typeof blueprint === 'string') return refusing(blueprint);

  const namesake = find({ ...DEPLOYMENT, name: deploymentNameOf(blueprint), namespace });
  // A selector cannot change. It names the revision, and in Crossplane v1 it has another name for the package.
  const live =
    selectorIn(namesake)?.[PACKAGE_LABEL.revision] === revision.metadata.name ? namesake : undefined;
  const selector = selectorIn(live) ?? selectorOf(revision);
  const health = live
    ? healthOf(live, !!fallback, now)
    : { condition: unhealthy(`Deployment ${namespace}/${deploymentNameOf(blueprint)} is not available yet`) };

  // Two providers must never act on one resource. Two functions may run, so the old one serves until the new one can.
  const isAwaited = !isProvider(revision) && health.condition.status !== 'True';
  const serving = deployments.find(
    (other) => isAwaited && other !== namesake && controllerOf(other)?.name === fallback,
  );
  const service = serviceFor(seen, blueprint, selectorIn(serving) ?? selector);
  const secrets = secretSteps(seen, service.metadata.name, deployments.length > 0);

  const occupied = [
    namesake,
    find(refOf(service)),
    ...certificatesOf(revision).map(({ name }) => find({ ...SECRET, name, namespace })),
  ];
  for (const object of occupied) {
    const stranger = object && strangerTo(seen, object);
    if (stranger) return refusing(`${describe(object)} belongs to ${stranger}`);
  }

  const deployment = deploymentOf(blueprint, selector, renewalOf(seen, secrets));
  const accountName = digString(deployment, 'spec', 'template', 'spec', 'serviceAccountName') ?? '';
  const account = accountOf(blueprint);
  const podSteps = deploymentSteps(revision, deployment, live);
  // An adopted pod keeps the account that it has, until its Deployment is written.
  const isWritten = podSteps.some(
    (step) => step.do === 'merge' || (step.do === 'patch' && 'spec' in step.patch),
  );
  const bound =
    (!isWritten && digString(live, 'spec', 'template', 'spec', 'serviceAccountName')) || accountName;
  const stale = [...new Set([...deployments, namesake ?? []].flat())].filter(
    (it) => it !== live && it !== serving,
  );
  const steps: Step[] = [
    { do: 'merge', manifest: service, live: find(refOf(service)) },
    ...trustSteps(seen, secrets),
    ...secrets,
    ...(account.metadata.name === bound ? accountSteps(seen, account) : []),
    ...(isProvider(revision) ? roleSteps(seen) : []),
    ...stopping(
      seen,
      stale,
      revisions.filter((other) => other !== revision),
    ),
    ...podSteps,
    ...(isProvider(revision) ? bindingSteps(seen, bound) : []),
  ];
  const fields = {
    ...Object.fromEntries(certificatesOf(revision).map(({ field, name }) => [field, name])),
    ...(!isProvider(revision) && { endpoint: endpointOf({ name: service.metadata.name, namespace }) }),
  };
  return { steps, health, fields };
}

export function decide(observed: Observed): Plan {
  const { pkg, revisions, deployments, running } = observed;
  if (isPaused(pkg)) return { steps: [] };
  if (running) {
    const isLeftAlone = isPaused(running.revision) || isDeleting(running.revision);
    return isLeftAlone ? { steps: [] } : decideRunning({ ...observed, ...running });
  }
  const idle = revisions.filter((revision) => !isPaused(revision));
  const pods = deployments.filter((deployment) => idle.some((revision) => isOf(revision)(deployment)));
  return { steps: stopping(observed, pods, idle) };
}
