import { digArray, digRecord, digString, type JsonObject, type Manifest } from '@leafward/model';
import { RUNTIME_PORT, WEBHOOK_KINDS } from '@leafward/model/api';

export type WebhookTarget = Readonly<{
  /** Also the name of its Service. */
  packageName: string;
  namespace: string;
  /** In base64, as the API has it. */
  caBundle: string;
}>;

const isConfiguration = (object: Manifest) => WEBHOOK_KINDS.some(({ kind }) => kind === object.kind);

const isConverted = (object: Manifest) => digString(object, 'spec', 'conversion', 'strategy') === 'Webhook';

/** Whether the API server is to call the package's pod: a webhook configuration, or a definition with conversion. */
export const hasWebhooks = (object: Manifest): boolean => isConfiguration(object) || isConverted(object);

function withClientConfigs(object: Manifest, change: (clientConfig: JsonObject) => JsonObject): Manifest {
  const changed = (webhook: unknown) => ({
    ...digRecord(webhook),
    clientConfig: change(digRecord(webhook, 'clientConfig') ?? {}),
  });
  if (isConfiguration(object)) return { ...object, webhooks: digArray(object, 'webhooks').map(changed) };
  if (!isConverted(object)) return object;
  const conversion = digRecord(object, 'spec', 'conversion');
  const spec = {
    ...digRecord(object, 'spec'),
    conversion: { ...conversion, webhook: changed(conversion?.webhook) },
  };
  return { ...object, spec };
}

/** One of a package's objects, with its webhooks pointed at the package's Service. Any other is left as it is. */
export function withWebhooks(
  object: Manifest,
  { packageName, namespace, caBundle }: WebhookTarget,
): Manifest {
  const wired = withClientConfigs(object, (clientConfig) => ({
    caBundle,
    service: { ...digRecord(clientConfig, 'service'), name: packageName, namespace, port: RUNTIME_PORT },
  }));
  // The tool that generates these gives every provider's the same name.
  return isConfiguration(object)
    ? { ...wired, metadata: { ...wired.metadata, name: `crossplane-provider-${packageName}` } }
    : wired;
}

/** A live object, with this bundle wherever it calls the package's Service. */
export const withTrust = (object: Manifest, { packageName, namespace, caBundle }: WebhookTarget): Manifest =>
  withClientConfigs(object, (clientConfig) =>
    digString(clientConfig, 'service', 'name') === packageName &&
    digString(clientConfig, 'service', 'namespace') === namespace
      ? { ...clientConfig, caBundle }
      : clientConfig,
  );
