import {
  ANNOTATION,
  type KubeObject,
  LABEL,
  labelOf,
  type Manifest,
  ownersOf,
  releaserId,
} from '@leafward/model';
import type { Client } from './client.ts';

/** Lets an object outlive its owner: takes off the owner's reference and the "owned" hold. */
export async function disown(client: Client, object: KubeObject, owner: Manifest): Promise<KubeObject> {
  const others = ownersOf(object).filter(({ uid }) => uid !== owner.metadata.uid);
  if (others.length === ownersOf(object).length && !labelOf(object, LABEL.owned)) return object;
  return client.mergePatch(object, {
    metadata: {
      ownerReferences: others.length > 0 ? others : null,
      labels: { [LABEL.owned]: null },
      annotations: { [ANNOTATION.releasedBy]: releaserId(owner) },
    },
  });
}
