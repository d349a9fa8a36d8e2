import type { Client } from '@leafward/core';
import { onLive } from '@leafward/core';
import {
  encodeExternal,
  managedKindOf,
  ownerNameOf,
  readableExternalOf,
  TOMBSTONE,
  wantedPlace,
} from '@leafward/managed';
import {
  ANNOTATION,
  annotationOf,
  describe,
  digRecord,
  isDeleting,
  type KubeObject,
  keyOf,
  type Manifest,
  sameKind,
  UserError,
} from '@leafward/model';
import { copyFrom } from './tombstones.ts';

// A claim that is applied in a new namespace or cluster is refused what its namesake archived. Its resources
// exist already, so `restore` gives them the old records, and makes no copies.

const resourceNameOf = (object: Manifest) => annotationOf(object, ANNOTATION.resourceName);

/** Whether a live resource has taken the deleted one's place, and has no external thing yet. */
export function isSuccessor(live: Manifest, tombstone: KubeObject): boolean {
  const deleted = copyFrom(tombstone, { alone: true });
  const thing = TOMBSTONE.parse(tombstone).spec.external;
  if (!thing || !sameKind(live, deleted) || isDeleting(live) || readableExternalOf(live)) return false;
  const shape = managedKindOf(live)?.shape;
  const wanted = shape && wantedPlace(shape, live, digRecord(live, 'spec', 'forProvider') ?? {});
  const hasSameRole = resourceNameOf(live)
    ? resourceNameOf(live) === resourceNameOf(deleted)
    : keyOf(live) === keyOf(deleted);
  return hasSameRole && ownerNameOf(live) === ownerNameOf(deleted) && (wanted ?? thing).name === thing.name;
}

export type Handover = Readonly<{ tombstone: KubeObject; successor: KubeObject }>;

export async function findHandovers(client: Client, tombstones: readonly KubeObject[]): Promise<Handover[]> {
  const records = tombstones
    .map((tombstone) => TOMBSTONE.parse(tombstone).spec)
    .filter(({ external }) => external);
  const kinds = new Map(
    records.map(({ resource: { apiVersion, kind } }) => [`${apiVersion} ${kind}`, { apiVersion, kind }]),
  );
  const listings = await Promise.all([...kinds.values()].map((kind) => client.list(kind)));
  const waiting = listings.flatMap(({ objects }) => objects).filter((live) => !readableExternalOf(live));
  return waiting.flatMap((successor) => {
    const tombstone = tombstones.findLast((it) => isSuccessor(successor, it));
    return tombstone ? [{ tombstone, successor }] : [];
  });
}

/** Returns the successor with its new record, by which the provider then knows the thing for its own. */
export async function handOver(client: Client, { tombstone, successor }: Handover): Promise<KubeObject> {
  const thing = TOMBSTONE.parse(tombstone).spec.external;
  const written = await onLive(client, successor, async (live) => {
    if (!thing || !isSuccessor(live, tombstone)) return undefined;
    return client.mergePatch(live, {
      metadata: { annotations: { [ANNOTATION.external]: encodeExternal(live, thing) } },
    });
  });
  if (!written) throw new UserError(`${describe(successor)} changed meanwhile`);
  return written;
}
