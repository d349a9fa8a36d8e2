import {
  digRecord,
  encodeSecret,
  groupKindOf,
  isRecord,
  type Manifest,
  SECRET,
  sameKind,
} from '@leafward/model';

const WEBHOOK_CA = ['webhooks', 'clientConfig', 'caBundle'];

/** Fields that manifests leave empty for a controller to fill in. Writing "" again would start a fight. */
const PLACEHOLDERS: Readonly<Record<string, readonly string[]>> = {
  'PersistentVolumeClaim.': ['spec', 'volumeName'],
  'Pod.': ['spec', 'nodeName'],
  'Service.': ['spec', 'clusterIP'],
  'APIService.apiregistration.k8s.io': ['spec', 'caBundle'],
  'CustomResourceDefinition.apiextensions.k8s.io': [
    'spec',
    'conversion',
    'webhook',
    'clientConfig',
    'caBundle',
  ],
  'MutatingWebhookConfiguration.admissionregistration.k8s.io': WEBHOOK_CA,
  'ValidatingWebhookConfiguration.admissionregistration.k8s.io': WEBHOOK_CA,
};

function withoutPlaceholder(value: unknown, path: readonly string[]): unknown {
  const [field, ...rest] = path;
  if (field === undefined) return value === '' ? undefined : value;
  if (Array.isArray(value)) return value.map((item) => withoutPlaceholder(item, path));
  return isRecord(value) ? { ...value, [field]: withoutPlaceholder(value[field], rest) } : value;
}

/** The API server stores `stringData` as `data`. */
function withDataOnly({ stringData, ...secret }: Manifest): Manifest {
  const texts = Object.entries(digRecord(stringData) ?? {}).map(([key, text]) => [
    key,
    Buffer.from(String(text)),
  ]);
  return { ...secret, data: { ...digRecord(secret, 'data'), ...encodeSecret(Object.fromEntries(texts)) } };
}

/** A rendered object in the form that the API server stores, and without the fields that are Kubernetes' to write. */
export function writable({ status, ...rendered }: Manifest, hasStatusSubresource: boolean): Manifest {
  if (sameKind(rendered, SECRET)) return withDataOnly(rendered);
  const manifest: Manifest = hasStatusSubresource ? rendered : { ...rendered, status };
  const groupKind = groupKindOf(manifest);
  // The control plane overwrites the rules of an aggregated role, whatever they are.
  if (groupKind === 'ClusterRole.rbac.authorization.k8s.io' && manifest.aggregationRule) {
    return { ...manifest, rules: undefined };
  }
  return withoutPlaceholder(manifest, PLACEHOLDERS[groupKind] ?? []) as Manifest;
}
