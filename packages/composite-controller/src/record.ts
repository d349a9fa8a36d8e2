import { type Client, finalizersWith } from '@leafward/core';
import { dig, FINALIZER, isRecord, type JsonObject, type KubeObject, LABEL, sameJson } from '@leafward/model';
import type { CompositionSpec, Definition } from '@leafward/model/api';
import { rootNameOf } from './children.ts';

/** RFC 7386. It copies only what it changes, so cached objects stay as they are. */
export function merged<Target>(target: Target, patch: unknown): Target;
export function merged(target: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  const result = new Map(Object.entries(isRecord(target) ? target : {}));
  for (const [field, value] of Object.entries(patch)) {
    if (value === null) result.delete(field);
    else if (value !== undefined) result.set(field, merged(result.get(field), value));
  }
  return Object.fromEntries(result);
}

export const atMachinery = ({ spec }: Definition, fields: JsonObject): JsonObject => ({
  spec: spec.scope === 'LegacyCluster' ? fields : { crossplane: fields },
});

/** The composite as it must be stored before anything is composed for it. */
export function configured(
  definition: Definition,
  composite: KubeObject,
  selection: JsonObject,
  composition?: CompositionSpec,
): KubeObject {
  const namespace = composition?.writeConnectionSecretsToNamespace;
  const needsSecret =
    namespace &&
    definition.spec.scope === 'LegacyCluster' &&
    !dig(composite, 'spec', 'writeConnectionSecretToRef');
  const writeConnectionSecretToRef = needsSecret ? { name: composite.metadata.uid, namespace } : undefined;
  return merged(composite, {
    metadata: {
      finalizers: finalizersWith(composite, FINALIZER.composite),
      labels: { [LABEL.composite]: rootNameOf(composite) },
    },
    ...atMachinery(definition, { ...selection, writeConnectionSecretToRef }),
  });
}

/** The merge patch that turns one object into the other. */
function difference(from: unknown, to: JsonObject): JsonObject {
  const dropped = Object.keys(isRecord(from) ? from : {}).filter((field) => to[field] === undefined);
  const changed = Object.entries(to).filter(([field, value]) => !sameJson(dig(from, field), value));
  return Object.fromEntries([
    ...dropped.map((field) => [field, null]),
    ...changed.map(([field, value]) => [
      field,
      isRecord(value) ? difference(dig(from, field), value) : value,
    ]),
  ]);
}

/** Stores finalizer, selection, inventory and order in one write, or in none. */
export async function record(client: Client, stored: KubeObject, wanted: KubeObject): Promise<KubeObject> {
  const patch = difference(stored, wanted);
  return Object.keys(patch).length > 0 ? client.mergePatch(stored, patch) : stored;
}
