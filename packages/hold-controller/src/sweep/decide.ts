import { connectionSecretOf, inventoryOf, type KubeObject, keyOf, refKey } from '@leafward/model';

/** How long a restore from backup may take to bring an owner back after its resources. */
export const RESTORE_GRACE_MS = 60 * 60_000;

/** Something that is held against the collector, and whose owner does not exist. */
export type Orphan = Readonly<{
  object: KubeObject;
  /** A composite made it in this cluster, so it is not from a backup. */
  wasComposedHere: boolean;
}>;

export type Observed = Readonly<{
  orphans: readonly Orphan[];
  /** An object with the owner's name and another UID. */
  namesake?: KubeObject;
  /** When the owner was last known to be there, if it was seen to go. */
  ownerLeftAt?: number;
  startedAt: number;
  now: number;
}>;

export type Plan = Readonly<{
  /** All that the owner left, less what its namesake is about to adopt. */
  children: readonly KubeObject[];
  /** The UIDs of those that must go. */
  doomed: ReadonlySet<string>;
  /** When the first of the others has waited long enough. */
  requeueAfterMs?: number;
}>;

export const createdAt = ({ metadata }: KubeObject): number => Date.parse(metadata.creationTimestamp ?? '');

export const wasThereWhenOwnerLeft = (object: KubeObject, ownerLeftAt: number | undefined): boolean =>
  ownerLeftAt !== undefined && createdAt(object) <= ownerLeftAt;

/** Tells an object whose owner has gone from one whose owner is yet to be restored. In doubt, it is yet to come. */
export function decideSweep({ orphans, namesake, ownerLeftAt, startedAt, now }: Observed): Plan {
  const listed = new Set(
    namesake && [...inventoryOf(namesake), connectionSecretOf(namesake) ?? []].flat().map(refKey),
  );
  const left = orphans.filter(({ object }) => !listed.has(keyOf(object)));
  const msLeft = ({ object, wasComposedHere }: Orphan) =>
    wasComposedHere || wasThereWhenOwnerLeft(object, ownerLeftAt)
      ? 0
      : // The owner's kind may not have been served before the start.
        Math.max(startedAt, createdAt(object)) + RESTORE_GRACE_MS - now;
  const waits = left.map(msLeft).filter((ms) => ms > 0);
  return {
    children: left.map(({ object }) => object),
    doomed: new Set(left.filter((orphan) => msLeft(orphan) <= 0).map(({ object }) => object.metadata.uid)),
    requeueAfterMs: waits.length > 0 ? Math.min(...waits) : undefined,
  };
}
