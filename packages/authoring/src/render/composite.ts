import { prepareComposite } from '@leafward/composition';
import { groupOf, type Manifest, versionOf } from '@leafward/model';
import { NIL, v5 as nameBasedUuid } from 'uuid';
import type { Composition } from './platform.ts';

/** The UID that `crossplane render` makes up, so that the names which derive from it are the same. */
export function withUid(object: Manifest): Manifest {
  const { name, namespace = '', uid } = object.metadata;
  const identity = `${groupOf(object)}/${versionOf(object)}, Kind=${object.kind}\0${namespace}\0${name}`;
  return uid ? object : { ...object, metadata: { ...object.metadata, uid: nameBasedUuid(identity, NIL) } };
}

/** With what the controller adds before it composes. */
export const asControlled = (
  composite: Manifest,
  { object, spec }: Composition,
  isLegacy: boolean,
): Manifest =>
  prepareComposite(withUid(composite), {
    isLegacy,
    selection: { compositionRef: { name: object.metadata.name } },
    composition: spec,
  });
