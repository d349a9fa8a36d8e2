import {
  ANNOTATION,
  annotationOf,
  digString,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  type KubeObject,
  type Propagation,
  timestamp,
  type Wait,
} from '@leafward/model';
import type { Definition } from '@leafward/model/api';
import { teardownWaits } from './sync-status.ts';

/** A foreground request that has to be written down: the next background delete would erase its only trace. */
export const hasUnrecordedForeground = (claim: KubeObject, wasSeen: boolean): boolean =>
  (wasSeen || hasFinalizer(claim, FINALIZER.foreground)) && askedPolicy(claim) !== 'Foreground';

const askedPolicy = (claim: KubeObject): Propagation =>
  digString(claim, 'spec', 'compositeDeletePolicy') === 'Foreground' ||
  annotationOf(claim, ANNOTATION.foreground)
    ? 'Foreground'
    : 'Background';

export const deletePolicyOf = (definition: Definition, claim: KubeObject): Propagation =>
  definition.enforcedDeletePolicy ??
  (hasFinalizer(claim, FINALIZER.foreground) ? 'Foreground' : askedPolicy(claim));

export type Fate =
  Readonly<{ do: 'delete'; propagation: Propagation }> | Readonly<{ do: 'release'; deleteAfter?: string }>;

export type Departure = Readonly<{
  definition: Definition;
  policy: Propagation;
  /** The claim was orphaned, or stripped of its finalizers: nobody asked for the composite to go. */
  abandoned: boolean;
  at: Date;
}>;

/** What becomes of a composite when its claim goes. */
export function decideFate({ definition, policy, abandoned, at }: Departure): Fate {
  const { enforcedDeletePolicy, deleteGraceMs } = definition;
  if (abandoned && !enforcedDeletePolicy) return { do: 'release' };
  if (!deleteGraceMs) return { do: 'delete', propagation: enforcedDeletePolicy ?? policy };
  const deadline = new Date(at.getTime() + deleteGraceMs);
  return { do: 'release', deleteAfter: Number.isNaN(deadline.getTime()) ? undefined : timestamp(deadline) };
}

/** Under Foreground the claim stays for as long as its composite does. */
export const compositeWaits = (composite: KubeObject | undefined, policy: Propagation): Wait[] =>
  composite && isDeleting(composite) && policy === 'Foreground' ? teardownWaits(composite) : [];
