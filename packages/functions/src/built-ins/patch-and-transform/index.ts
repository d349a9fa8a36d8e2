import {
  CONNECTION_SECRET_TYPE,
  describe,
  dig,
  digRecord,
  encodeSecret,
  type JsonObject,
  type Manifest,
  SECRET,
} from '@leafward/model';
import type { BuiltIn } from '../../pipeline/step.ts';
import { compileTemplates, type SecretName } from '../../templates/compile.ts';
import { FUNCTION } from '../../templates/dialect.ts';
import { applyPatch } from '../../templates/patch.ts';
import { renderTemplates } from '../../templates/render.ts';
import type { FunctionResult } from '../api.ts';

export const patchAndTransform: BuiltIn = (input, { strict } = { strict: false }) => {
  const compiled = compileTemplates(input, { strict, dialect: FUNCTION });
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
    const resourceName = `${composite.metadata.name}-connection-secret`;
    resources.set(resourceName, { resource: secret, ready: true });
    const live = request.observed.resources.get(resourceName)?.resource;
    const results = [...(response.results ?? []), ...keptNameWarning(live, metadata.name)];
    return { ...response, results, desired: { ...response.desired, resources } };
  };
};

function keptNameWarning(live: Manifest | undefined, wanted: unknown): FunctionResult[] {
  if (!live || !wanted || live.metadata.name === wanted) return [];
  const message = `writeConnectionSecretToRef names ${wanted}, but a composed resource keeps its name. Delete ${describe(live)} to have it made under the new one`;
  return [{ severity: 'Warning', reason: 'ConnectionSecretNotMoved', message }];
}

function secretNameOf(composite: Manifest, configured: SecretName): JsonObject {
  const fallback = { name: `${composite.metadata.name}-connection`, namespace: composite.metadata.namespace };
  const { name, namespace } =
    digRecord(composite, 'spec', 'writeConnectionSecretToRef') ??
    (configured.name || configured.namespace ? configured : fallback);
  const target = { name, namespace };
  for (const patch of configured.patches) applyPatch(patch, composite, target, FUNCTION.readsIntegers);
  return { name: target.name || undefined, namespace: target.namespace || undefined };
}
