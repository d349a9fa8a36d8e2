import type { Composed } from '@leafward/functions';
import { applyMergePatch, dig, type JsonObject, LABEL, type Manifest } from '@leafward/model';
import type { CompositionSpec } from '@leafward/model/api';
import { rootNameOf } from './children.ts';

/** A legacy composite keeps Crossplane's own fields in `spec`, and a newer one in `spec.crossplane`. */
export const atMachinery = (isLegacy: boolean, fields: JsonObject): JsonObject => ({
  spec: isLegacy ? fields : { crossplane: fields },
});

export type Preparation = Readonly<{
  isLegacy: boolean;
  /** The fields that record the choice of Composition. */
  selection: JsonObject;
  composition: CompositionSpec;
}>;

/** The composite as its Composition sees it: with its tree's label, its selection and its connection Secret. */
export function prepareComposite<Composite extends Manifest>(
  composite: Composite,
  { isLegacy, selection, composition }: Preparation,
): Composite {
  const namespace = composition.writeConnectionSecretsToNamespace;
  const needsSecret = namespace && isLegacy && !dig(composite, 'spec', 'writeConnectionSecretToRef');
  const writeConnectionSecretToRef = needsSecret ? { name: composite.metadata.uid, namespace } : undefined;
  return applyMergePatch(composite, {
    metadata: { labels: { [LABEL.composite]: rootNameOf(composite) } },
    ...atMachinery(isLegacy, { ...selection, writeConnectionSecretToRef }),
  });
}

/** Resources mode may patch the composite's own metadata and spec. */
export const patchedBy = <Composite extends Manifest>(composite: Composite, composed: Composed): Composite =>
  applyMergePatch(composite, { ...composed.composite, status: undefined });
