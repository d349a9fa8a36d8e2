import {
  FINALIZER,
  hasFinalizer,
  holdsOn,
  isDeleting,
  isOwned,
  type KubeObject,
  neededBecause,
  ownersOf,
} from '@leafward/model';
import type { RecordCause } from '@leafward/model/api';
import { namespaceDeleted, ownerGone } from '@leafward/teardown';

export type Step = 'delete' | 'keep';

/** What a composite owns is left to the composite. */
export const isLeftToDelete = (object: KubeObject): boolean => !isDeleting(object) && !isOwned(object);

export type Dependent = Readonly<{
  object: KubeObject;
  /** Something that is being deleted takes it along. */
  isDoomed: boolean;
  /** A hold is wanted, which may not be on the object yet. */
  isHoldOnTheWay: boolean;
}>;

export const decideCascade = ({ object, isDoomed, isHoldOnTheWay }: Dependent): Step =>
  isDoomed && isLeftToDelete(object) && !isHoldOnTheWay && holdsOn(object).length === 0 ? 'delete' : 'keep';

/** `uid` is the one in the owner reference, and `live` is what has that name now. */
export type Owner = Readonly<{ uid: string; canBeLookedUp: boolean; live?: KubeObject }>;

/** An object whose hold has ended. Its owners are read only where they decide. */
export type Freed = Readonly<{
  object: KubeObject;
  isInTerminatingNamespace: boolean;
  owners: readonly Owner[];
}>;

export const mayBeCollected = (object: KubeObject, isInTerminatingNamespace: boolean): boolean =>
  isLeftToDelete(object) && (ownersOf(object).length > 0 || isInTerminatingNamespace);

/** It is gone, or waits in the foreground. The collector leaves alone what names an owner that it cannot look up. */
const hasLeft = ({ uid, canBeLookedUp, live }: Owner): boolean =>
  canBeLookedUp &&
  (live?.metadata.uid !== uid || (isDeleting(live) && hasFinalizer(live, FINALIZER.foreground)));

/** Deletes only what the collector or the namespace controller would, and admission would let them. */
export function decideReplay({ object, isInTerminatingNamespace, owners }: Freed): Step {
  const isCollected = isInTerminatingNamespace || (owners.length > 0 && owners.every(hasLeft));
  const isHeld = holdsOn(object).length > 0 || !!neededBecause(object);
  return isLeftToDelete(object) && isCollected && !isHeld ? 'delete' : 'keep';
}

export function causeOfReplay({ object, isInTerminatingNamespace }: Freed): RecordCause {
  const [owner] = ownersOf(object);
  return owner && !isInTerminatingNamespace
    ? ownerGone(owner)
    : namespaceDeleted(object.metadata.namespace ?? '');
}

export type Stall = Readonly<{
  isTerminating: boolean;
  isStalled: boolean;
  /** The objects in the namespace that may have stopped the namespace controller. */
  suspects: readonly KubeObject[];
}>;

const isInUse = (object: KubeObject) => holdsOn(object).some(({ reason }) => reason === 'InUse');

/** A namespace that has stalled is emptied to the end, even once nothing in it is in use. */
export function decideStall({ isTerminating, isStalled, suspects }: Stall): 'empty' | 'forget' | 'leave' {
  if (!isTerminating) return 'forget';
  return !isStalled && suspects.some(isInUse) ? 'empty' : 'leave';
}
