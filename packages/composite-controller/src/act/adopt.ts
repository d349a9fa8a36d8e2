import { type Client, StaleError } from '@leafward/core';
import {
  ANNOTATION,
  isDeleting,
  type KubeObject,
  keyOf,
  ownedLabel,
  ownersWith,
  refOf,
} from '@leafward/model';
import pMap from 'p-map';
import { REQUESTS_PER_COMPOSITE } from '../context.ts';

/** Gives restored children back their owner reference, which a backup tool drops and a retired API version spoils. */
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
    // A backup may be restored into another namespace.
    const annotations = { [ANNOTATION.composedAs]: keyOf(child) };
    const ownerReferences = ownersWith(child, composite);
    return client.mergePatch(child, {
      metadata: { ownerReferences, labels: ownedLabel(composite), annotations },
    });
  };
  await pMap(loose, adoptOne, { concurrency: REQUESTS_PER_COMPOSITE });
}
