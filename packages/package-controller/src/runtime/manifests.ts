// The objects that run a revision, field for field as Crossplane makes them: a handback then restarts no pod.
import {
  controllerRefTo,
  dig,
  digArray,
  digRecord,
  digString,
  type JsonObject,
  type Kind,
  type KubeObject,
  type Labels,
  type Manifest,
  sameKind,
} from '@leafward/model';
import {
  DEPLOYMENT,
  PACKAGE_LABEL,
  PROVIDER_REVISION,
  RUNTIME_PORT,
  SERVICE,
  SERVICE_ACCOUNT,
  stringMap,
} from '@leafward/model/api';
import { packageNameOf } from '../state/revision.ts';

/** All that the objects depend on. */
export type Blueprint = Readonly<{
  revision: KubeObject;
  namespace: string;
  /** After any ImageConfig's rewrite. */
  image: string;
  /** From an ImageConfig. */
  pullSecret?: string;
  runtimeConfig?: Manifest;
}>;

const CONTAINER = 'package-runtime';
const METRICS = { name: 'metrics', containerPort: 8080 };
const NON_ROOT = { runAsNonRoot: true, runAsUser: 2000, runAsGroup: 2000 };

export const isProvider = (revision: Manifest): boolean => sameKind(revision, PROVIDER_REVISION);

const packageLabelOf = (revision: Manifest) => PACKAGE_LABEL[isProvider(revision) ? 'provider' : 'function'];
const portNameOf = (revision: Manifest) => (isProvider(revision) ? 'webhook' : 'grpc');

export const selectorOf = (revision: Manifest): Labels => ({
  [PACKAGE_LABEL.revision]: revision.metadata.name,
  [packageLabelOf(revision)]: packageNameOf(revision),
});

/** The Secrets that its pod mounts, in the order of their volumes. */
export const certificatesOf = (revision: Manifest) =>
  (['client', 'server'] as const).flatMap((use) => {
    const field = use === 'client' ? 'tlsClientSecretName' : 'tlsServerSecretName';
    const name = digString(revision, 'spec', field);
    return name ? [{ use, field, name }] : [];
  });

function headOf(kind: Kind, blueprint: Blueprint, template: string, defaultName: string): Manifest {
  const metadata = digRecord(blueprint.runtimeConfig, 'spec', template, 'metadata');
  return {
    ...kind,
    metadata: {
      name: digString(metadata, 'name') ?? defaultName,
      namespace: blueprint.namespace,
      labels: stringMap.safeParse(metadata?.labels).data,
      annotations: stringMap.safeParse(metadata?.annotations).data,
      ownerReferences: [controllerRefTo(blueprint.revision)],
    },
  };
}

export function serviceOf(blueprint: Blueprint, selector: JsonObject): Manifest {
  const { revision } = blueprint;
  const name = portNameOf(revision);
  const port = { name, protocol: 'TCP', port: RUNTIME_PORT, targetPort: name };
  return {
    ...headOf(SERVICE, blueprint, 'serviceTemplate', packageNameOf(revision)),
    // Headless, so that a gRPC client spreads its calls over the pods.
    spec: isProvider(revision)
      ? { selector, ports: [port] }
      : { selector, clusterIP: 'None', ports: [{ ...port, appProtocol: 'tls' }] },
  };
}

export const accountOf = (blueprint: Blueprint): Manifest =>
  headOf(SERVICE_ACCOUNT, blueprint, 'serviceAccountTemplate', blueprint.revision.metadata.name);

/** As go-containerregistry spells it. */
const canonical = (image: string) =>
  image.replace(/^docker\.io\//, 'index.docker.io/').replace(/:[\w.-]+(?=@)/, '');

function variablesOf(revision: KubeObject): JsonObject[] {
  const field = (name: string, fieldPath: string) => ({ name, valueFrom: { fieldRef: { fieldPath } } });
  const label = (name: string, key: string) => field(name, `metadata.labels['${key}']`);
  const certificates = certificatesOf(revision).map(({ use }) => ({
    name: `TLS_${use.toUpperCase()}_CERTS_DIR`,
    value: `/tls/${use}`,
  }));
  const identity = [
    label('REVISION_NAME', PACKAGE_LABEL.revision),
    { name: 'REVISION_UID', value: revision.metadata.uid },
  ];
  if (!isProvider(revision))
    return [...certificates, label('FUNCTION_NAME', PACKAGE_LABEL.function), ...identity];
  return [
    ...certificates,
    field('POD_NAMESPACE', 'metadata.namespace'),
    label('PROVIDER_NAME', PACKAGE_LABEL.provider),
    ...identity,
    { name: 'WEBHOOK_TLS_CERT_DIR', value: '$(TLS_SERVER_CERTS_DIR)' },
  ];
}

const findNamed = (items: readonly unknown[], name: string) =>
  digRecord(items.find((item) => dig(item, 'name') === name));

function containerOf({ revision, image }: Blueprint, given: JsonObject | undefined): JsonObject {
  const givenPorts = digArray(given, 'ports');
  const ports = [METRICS, { name: portNameOf(revision), containerPort: RUNTIME_PORT }];
  const mounts = certificatesOf(revision).map(({ use }) => ({
    name: `tls-${use}-certs`,
    readOnly: true,
    mountPath: `/tls/${use}`,
  }));
  return {
    securityContext: { ...NON_ROOT, allowPrivilegeEscalation: false, privileged: false },
    ...given,
    name: CONTAINER,
    image: digString(given, 'image') ?? canonical(image),
    imagePullPolicy:
      digString(revision, 'spec', 'packagePullPolicy') ?? given?.imagePullPolicy ?? 'IfNotPresent',
    ports: [...givenPorts, ...ports.filter(({ name }) => !findNamed(givenPorts, name))],
    env: [...digArray(given, 'env'), ...variablesOf(revision)],
    volumeMounts: [...digArray(given, 'volumeMounts'), ...mounts],
  };
}

function podSpecOf(blueprint: Blueprint, given: JsonObject | undefined): JsonObject {
  const { revision, pullSecret } = blueprint;
  const containers = digArray(given, 'containers');
  const own = findNamed(containers, CONTAINER);
  const items = ['tls.crt', 'tls.key', 'ca.crt'].map((key) => ({ key, path: key }));
  const volumes = certificatesOf(revision).map(({ use, name }) => ({
    name: `tls-${use}-certs`,
    secret: { secretName: name, items },
  }));
  const pullSecrets = [
    ...digArray(revision, 'spec', 'packagePullSecrets'),
    ...(pullSecret ? [{ name: pullSecret }] : []),
  ];
  return {
    securityContext: NON_ROOT,
    ...given,
    serviceAccountName: digString(given, 'serviceAccountName') ?? accountOf(blueprint).metadata.name,
    imagePullSecrets: pullSecrets.length > 0 ? pullSecrets : undefined,
    containers: [containerOf(blueprint, own), ...containers.filter((container) => container !== own)],
    volumes: [...digArray(given, 'volumes'), ...volumes],
  };
}

function scrapeAnnotationsOf(podSpec: JsonObject, given: JsonObject | undefined): Labels {
  if (given?.['prometheus.io/scrape'] !== undefined) return {};
  const port = findNamed(digArray(digArray(podSpec, 'containers')[0], 'ports'), METRICS.name);
  return {
    'prometheus.io/scrape': 'true',
    'prometheus.io/port': String(port?.containerPort),
    'prometheus.io/path': '/metrics',
  };
}

export const deploymentNameOf = (blueprint: Blueprint): string =>
  headOf(DEPLOYMENT, blueprint, 'deploymentTemplate', blueprint.revision.metadata.name).metadata.name;

export function deploymentOf(blueprint: Blueprint, selector: JsonObject, podAnnotations: Labels): Manifest {
  const { revision, runtimeConfig } = blueprint;
  const given = digRecord(runtimeConfig, 'spec', 'deploymentTemplate', 'spec');
  const metadata = digRecord(given, 'template', 'metadata');
  const spec = podSpecOf(blueprint, digRecord(given, 'template', 'spec'));
  const givenAnnotations = digRecord(metadata, 'annotations');
  const annotations = {
    ...givenAnnotations,
    ...(isProvider(revision) && scrapeAnnotationsOf(spec, givenAnnotations)),
    ...podAnnotations,
  };
  const labels = { ...digRecord(metadata, 'labels'), ...selector };
  return {
    ...headOf(DEPLOYMENT, blueprint, 'deploymentTemplate', revision.metadata.name),
    spec: {
      replicas: 1,
      ...given,
      selector: { ...digRecord(given, 'selector'), matchLabels: selector },
      template: { metadata: { ...metadata, labels, annotations }, spec },
    },
  };
}
