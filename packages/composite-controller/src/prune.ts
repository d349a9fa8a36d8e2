import {
  ANNOTATION,
  annotationList,
  annotationOf,
  isDeleting,
  type KubeObject,
  type Wait,
  waitOn,
} from '@leafward/model';
import { wouldDestroyOrArchive } from '@leafward/teardown';
import { isRestored } from './inventory.ts';

export type PruneInput = Readonly<{
  composite: KubeObject;
  /** Owned children for which a successful render had no use. */
  unwanted: readonly KubeObject[];
  lineage: string;
  wantsNothing: boolean;
  /** The resource names that the Composition allows to go, or `*`. */
  allowed: readonly string[];
}>;

/** Names every revision that shaped a render: the composite's own, and those above it, which wrote its spec. */
export function lineageOf(composite: KubeObject, { metadata: { name } }: KubeObject): string {
  const above = annotationOf(composite, ANNOTATION.composedBy);
  return above ? `${above}/${name}` : name;
}

export const resourceNameOf = (child: KubeObject): string =>
  annotationOf(child, ANNOTATION.resourceName) || child.metadata.name;

/**
 * An edit of the composite's own spec may shrink it. A new Composition, a restore, or a render that wants nothing at all,
 * is as likely a slip, so what it would destroy is kept. Once kept, a resource stays so until it is allowed to go.
 */
export function decidePrune({ composite, unwanted, lineage, wantsNothing, allowed }: PruneInput) {
  const inDoubt =
    wantsNothing || isRestored(composite) || annotationOf(composite, ANNOTATION.rendered) !== lineage;
  const alreadyWithheld = new Set(annotationList(composite, ANNOTATION.withheld));
  const mustKeep = (child: KubeObject) =>
    (inDoubt || alreadyWithheld.has(resourceNameOf(child))) &&
    !allowed.includes('*') &&
    !allowed.includes(resourceNameOf(child)) &&
    !isDeleting(child) &&
    annotationOf(child, ANNOTATION.onOwnerDelete) !== 'Release' &&
    wouldDestroyOrArchive(child);
  return { withheld: unwanted.filter(mustKeep), doomed: unwanted.filter((child) => !mustKeep(child)) };
}

export const withheldWait = (child: KubeObject): Wait =>
  waitOn(
    child,
    'PruneWithheld',
    `no longer wanted, but deleting it would destroy something. To let it go, list ${resourceNameOf(child)} in the annotation ${ANNOTATION.prune} of the Composition`,
  );
