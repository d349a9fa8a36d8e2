import {
  CONNECTION_SECRET_TYPE,
  dig,
  digRecord,
  encodeSecret,
  type JsonObject,
  type Manifest,
  SECRET,
} from '@leafward/model';
import type { BuiltIn } from '../pipeline/step.ts';
import { compileTemplates, type SecretName } from '../templates/compile.ts';
import { FUNCTION } from '../templates/dialect.ts';
import { applyPatch } from '../templates/patch.ts';
import { renderTemplates } from '../templates/render.ts';

export const patchAndTransform: BuiltIn = (input, tools) => {
  const compiled = compileTemplates(input, { ...tools, dialect: FUNCTION });
  return (request) => {
    const response = renderTemplates(compiled, request);
    const composite = request.observed.composite.resource;
    const details = response.desired?.composite.connectionDetails ?? {};
    const publishesItsOwn = dig(composite, 'spec', 'crossplane') === undefined;
    if (!response.desired || publishesItsOwn || Object.keys(details).length === 0) return response;

    // A v2 composite has no connection secret of its own, so one is composed.
    const metadata = secretNameOf(composite, compiled.secretName);
    const secret = { ...SECRET, metadata, type: CONNECTION_SECRET_TYPE, data: encodeSecret(details) };
    const resources = new Map(response.desired.resources);
    resources.set(`${composite.metadata.name}-connection-secret`, { resource: secret, ready: true });
    return { ...response, desired: { ...response.desired, resources } };
  };
};

function secretNameOf(composite: Manifest, configured: SecretName): JsonObject {
  const fallback = { name: `${composite.metadata.name}-connection`, namespace: composite.metadata.namespace };
  const { name, namespace } =
    digRecord(composite, 'spec', 'writeConnectionSecretToRef') ??
    (configured.name || configured.namespace ? configured : fallback);
  const target = { name, namespace };
  for (const patch of configured.patches) applyPatch(patch, composite, target, FUNCTION.readsIntegers);
  return { name: target.name || undefined, namespace: target.namespace || undefined };
}
