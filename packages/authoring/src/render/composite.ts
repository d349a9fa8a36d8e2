import { overlay } from '@leafward/functions';
import { groupOf, type JsonObject, LABEL, labelOf, type Manifest, versionOf } from '@leafward/model';
import { NIL, v5 as nameBasedUuid } from 'uuid';
import type { Composition } from './platform.ts';

/** The UID that `crossplane render` makes up, so that the names which derive from it are the same. */
export function withUid(object: Manifest): Manifest {
  const { name, namespace = '', uid } = object.metadata;
  const identity = `${groupOf(object)}/${versionOf(object)}, Kind=${object.kind}\0${namespace}\0${name}`;
  return uid ? object : { ...object, metadata: { ...object.metadata, uid: nameBasedUuid(identity, NIL) } };
}

export const atMachinery = (isLegacy: boolean, fields: JsonObject): JsonObject => ({
  spec: isLegacy ? fields : { crossplane: fields },
});

/** With what the controller adds before it composes. */
export function asControlled(given: Manifest, composition: Composition, isLegacy: boolean): Manifest {
  const composite = withUid(given);
  const { name, uid } = composite.metadata;
  const namespace = composition.spec.writeConnectionSecretsToNamespace;
  return [
    isLegacy && namespace ? { spec: { writeConnectionSecretToRef: { name: uid, namespace } } } : {},
    composite,
    { metadata: { labels: { [LABEL.composite]: labelOf(composite, LABEL.composite) || name } } },
    atMachinery(isLegacy, { compositionRef: { name: composition.object.metadata.name } }),
  ].reduce(overlay) as Manifest;
}
