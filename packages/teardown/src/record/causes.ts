import {
  ANNOTATION,
  annotationOf,
  claimRefOf,
  describe,
  describeRef,
  isClaim,
  isDeleting,
  LABEL,
  labelOf,
  type Manifest,
  type ObjectRef,
  refOf,
} from '@leafward/model';
import { formerRefOf, type RecordCause } from '@leafward/model/api';

// Kubernetes keeps no note of who sent a delete, so these say what was deleted, and never by whom.

export const deleted = (object: ObjectRef): RecordCause => ({
  reason: 'Deleted',
  message: `${describeRef(object)} was deleted`,
  object,
});

export const namespaceDeleted = (name: string): RecordCause => ({
  reason: 'NamespaceDeleted',
  message: `the namespace ${name} was deleted`,
  object: { apiVersion: 'v1', kind: 'Namespace', name },
});

/** `object` is an XRD, a package or the subject of a guard. */
export const cascadeFrom = (object: ObjectRef): RecordCause => ({
  reason: 'Cascade',
  message: `${describeRef(object)} was deleted with the strategy Cascading`,
  object,
});

export const ownerGone = ({ apiVersion, kind, name, namespace }: ObjectRef): RecordCause => {
  const object = { apiVersion, kind, name, namespace };
  return { reason: 'OwnerGone', message: `its owner ${describeRef(object)} had gone`, object };
};

export const orphanedBy = (owner: Manifest): RecordCause => ({
  reason: 'Orphaned',
  message: `${describe(owner)} was deleted with --cascade=orphan`,
  object: refOf(owner),
});

export const retriedBy = (owner: Manifest): RecordCause => ({
  reason: 'Retried',
  message: `it was a before-delete step of ${describe(owner)} that had failed, and "leafward retry" ran it again`,
  object: refOf(owner),
});

/** What a person applied in order to get an object. `lineage` is the object, and then what is above it. */
export const topOf = <T extends Manifest>([object, ...above]: readonly [T, ...T[]]): T =>
  [object, ...above].find(isClaim) ?? above.at(-1) ?? object;

export type DeleteFacts = Readonly<{
  /** The object that is being deleted, and then the composites and claims above it that still exist. */
  lineage: readonly [Manifest, ...Manifest[]];
  xrd?: Manifest;
  namespaceNamed(name: string): Manifest | undefined;
}>;

const deletedNoLater = (first: Manifest | undefined, second: Manifest): boolean =>
  !!first &&
  isDeleting(first) &&
  `${first.metadata.deletionTimestamp}` <= `${second.metadata.deletionTimestamp}`;

/** Follows a delete up to where it began. */
export function causeOfDelete({ lineage, xrd, namespaceNamed }: DeleteFacts): RecordCause {
  const firstLive = lineage.findIndex((it) => !isDeleting(it));
  const origin = lineage.at(Math.max(firstLive, 0) - 1) ?? lineage[0];
  const deadline = labelOf(origin, LABEL.released) && annotationOf(origin, ANNOTATION.deleteAfter);
  const claim = claimRefOf(origin);
  const former = formerRefOf(origin);
  if (deadline && Date.parse(deadline) <= Date.parse(`${origin.metadata.deletionTimestamp}`)) {
    const object = claim ?? former ?? refOf(origin);
    const message = `${describeRef(object)} had been deleted, and its grace ended at ${deadline}`;
    return { reason: 'GraceEnded', message, object };
  }
  if (xrd && annotationOf(xrd, ANNOTATION.deleteStrategy) === 'Cascading' && deletedNoLater(xrd, origin))
    return cascadeFrom(refOf(xrd));
  // A claim that is deleted in the background does not wait for its composite. A released one has lost it earlier.
  const wasClaimed = claim && annotationOf(origin, ANNOTATION.binding) && !labelOf(origin, LABEL.released);
  const first = wasClaimed && firstLive < 0 ? claim : refOf(origin);
  if (first.namespace && deletedNoLater(namespaceNamed(first.namespace), origin))
    return namespaceDeleted(first.namespace);
  if (!former) return deleted(first);
  const message = `${describeRef(former)} had been deleted, and a delete of ${describe(origin)} cut its grace short`;
  return { reason: 'Deleted', message, object: former };
}

export type Home = Readonly<{
  claim?: ObjectRef;
  /** The namespace whose history the record is part of. */
  namespace?: string;
  /** Set if it is known which namespace of that name is meant. */
  namespaceUid?: string;
}>;

/** Whose record it is. `lineage` is its subject, and then what is above that. */
export function homeOf(lineage: readonly [Manifest, ...Manifest[]]): Home {
  const bound = lineage.find((it) => annotationOf(it, ANNOTATION.claimNamespaceUid));
  const claim = bound && claimRefOf(bound);
  if (bound && claim) {
    return {
      claim,
      namespace: claim.namespace,
      namespaceUid: annotationOf(bound, ANNOTATION.claimNamespaceUid),
    };
  }
  const top = topOf(lineage);
  if (isClaim(top)) return { claim: refOf(top), namespace: top.metadata.namespace };
  return { namespace: top.metadata.namespace ?? labelOf(top, LABEL.claimNamespace) };
}
