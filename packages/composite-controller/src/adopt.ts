import { type Client, StaleError } from '@leafward/core';
import { controllerRefTo, isDeleting, type KubeObject, ownedLabel, ownersOf, refOf } from '@leafward/model';
import pMap from 'p-map';
import { REQUESTS_PER_COMPOSITE } from './children.ts';

/** Gives restored children back their owner reference, which a backup tool drops. */
export async function adopt(
  client: Client,
  composite: KubeObject,
  loose: readonly KubeObject[],
): Promise<void> {
  // An orphan delete loosens children too, and their cache may be ahead of the composite's.
  const live = await client.get(refOf(composite));
  if (live?.metadata.uid !== composite.metadata.uid || isDeleting(live)) {
    throw new StaleError('the composite is being deleted');
  }
  const adoptOne = (child: KubeObject) => {
    const ownerReferences = [
      ...ownersOf(child).filter(({ controller }) => !controller),
      controllerRefTo(composite),
    ];
    return client.mergePatch(child, { metadata: { ownerReferences, labels: ownedLabel(composite) } });
  };
  await pMap(loose, adoptOne, { concurrency: REQUESTS_PER_COMPOSITE });
}
