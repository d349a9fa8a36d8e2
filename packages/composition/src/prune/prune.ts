import {
  ANNOTATION,
  annotationList,
  annotationOf,
  isDeleting,
  type KubeObject,
  keyOf,
  type Manifest,
  qualifiedTypeOf,
  type Wait,
  waitOn,
} from '@leafward/model';
import { wouldDestroyOrArchive } from '@leafward/teardown';
import { type EditInput, nextRenderRecord } from './edit.ts';
import { type EditEffect, handDown, type Nested } from './effect.ts';
import { matchesGlob } from './glob.ts';
import { renderRecordOf } from './records.ts';

/** Why a resource may go. */
export type PruneCause =
  /** An edit of the top-level spec dropped it. */
  | 'Edit'
  /** `leafward prune` named it. */
  | 'Approved'
  /** The Composition lists it, or the controller runs with `--prune always`. */
  | 'Allowed'
  /** Its removal destroys and archives nothing. */
  | 'NoData'
  | 'AlreadyDeleting'
  | 'NamespaceDeleted';

export type Prune = Readonly<{ object: KubeObject; cause: PruneCause }>;

export type PruneInput = Readonly<{
  composite: Manifest;
  /** Owned children for which a successful render had no use. */
  unwanted: readonly KubeObject[];
  /** Globs of the resource names that may go for any reason. */
  allowed: readonly string[];
  /** Of the pending edit, if there is one and both of its sides could be rendered. */
  effect?: EditEffect;
}>;

export type PruneDecision = Readonly<{ prunes: readonly Prune[]; withheld: readonly KubeObject[] }>;

/** A resource that holds data goes only if someone asked for that. Every other loss may be a slip. */
export function decidePrune({ composite, unwanted, allowed, effect }: PruneInput): PruneDecision {
  const approved = new Set(annotationList(composite, ANNOTATION.pruneApproved));
  const droppedEarlier = new Set(renderRecordOf(composite)?.dropped);
  const withheldEarlier = new Set(annotationList(composite, ANNOTATION.withheld));

  function causeOf(child: KubeObject): PruneCause | undefined {
    const { uid, name } = child.metadata;
    const resourceName = annotationOf(child, ANNOTATION.resourceName) || name;
    if (droppedEarlier.has(uid)) return 'Edit';
    if (approved.has(uid)) return 'Approved';
    if (!wouldDestroyOrArchive(child)) return 'NoData';
    // What was unwanted before the edit was not dropped by it.
    if (effect?.dropped.has(keyOf(child)) && !withheldEarlier.has(uid)) return 'Edit';
    if (allowed.some((pattern) => matchesGlob(pattern, resourceName))) return 'Allowed';
    return isDeleting(child) ? 'AlreadyDeleting' : undefined;
  }

  const verdicts = unwanted.map((object) => ({ object, cause: causeOf(object) }));
  return {
    prunes: verdicts.flatMap(({ object, cause }) => (cause ? [{ object, cause }] : [])),
    withheld: verdicts.flatMap(({ object, cause }) => (cause ? [] : [object])),
  };
}

export type PrunePlanInput = PruneInput &
  EditInput &
  Readonly<{
    /** The composite with all else that this pass stores. */
    next: Manifest;
    nested: readonly Nested[];
  }>;

export type PrunePlan = PruneDecision &
  Readonly<{
    /** For the composite. They are stored before anything is written or deleted, and null removes one. */
    annotations: Readonly<Record<string, string | null>>;
    /** The `parent-edits` annotation of each nested composite or claim, by key. */
    parentEdits: ReadonlyMap<string, string | undefined>;
  }>;

/** The decision, and all that must be stored for a later pass, or a nested composite, to decide the same. */
export function planPrunes(input: PrunePlanInput): PrunePlan {
  const { composite, next, nested, effect } = input;
  const decision = decidePrune(input);
  const uidsOf = (wanted: PruneCause) =>
    decision.prunes.flatMap(({ object, cause }) => (cause === wanted ? [object.metadata.uid] : []));
  const list = (uids: readonly string[]) => uids.toSorted().join() || null;
  const handed = nested.map((it) => ({ key: keyOf(it.child), ...handDown(it, effect) }));
  const isEditDone = handed.every(({ isDelivered }) => isDelivered);
  return {
    ...decision,
    parentEdits: new Map(handed.map(({ key, annotation }) => [key, annotation])),
    // Each is stated, so that no patch of a Composition can set one.
    annotations: {
      [ANNOTATION.rendered]: JSON.stringify(
        nextRenderRecord(input, { next, isEditDone, dropped: uidsOf('Edit') }),
      ),
      [ANNOTATION.withheld]: list(decision.withheld.map(({ metadata }) => metadata.uid)),
      // An approval is spent once its object is gone, or wanted again.
      [ANNOTATION.pruneApproved]: list(uidsOf('Approved')),
      [ANNOTATION.parentEdits]: annotationOf(composite, ANNOTATION.parentEdits) ?? null,
    },
  };
}

export function withheldWait(composite: Manifest, child: KubeObject): Wait {
  const { name, namespace } = composite.metadata;
  const subject = `${qualifiedTypeOf(composite)}/${name}${namespace ? ` -n ${namespace}` : ''}`;
  return waitOn(
    child,
    'PruneWithheld',
    `no longer wanted, but kept, since it may hold data and nobody asked to delete it. To let it go, run "leafward prune ${subject}", or list it in the Composition's annotation ${ANNOTATION.prune}`,
  );
}

export function strayWait(stray: KubeObject): Wait {
  // A copy in another namespace often has the name of its original, and a blocker has no namespace.
  const { namespace } = stray.metadata;
  const message = `this object${namespace ? ` in namespace ${namespace}` : ''} names the composite as its owner, but Leafward did not make it, and leaves it alone. To end this report, remove its metadata.ownerReferences`;
  return { ...waitOn(stray, 'NotComposed', message), resource: undefined };
}
