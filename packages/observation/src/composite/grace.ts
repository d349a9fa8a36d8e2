import { type Children, childrenToAdopt, isHandingOver, type Observed } from '@leafward/composition';
import {
  ANNOTATION,
  annotationOf,
  dueStepsOf,
  FINALIZER,
  groupKindOf,
  hasFinalizer,
  isDeleting,
  type KubeObject,
  keyOf,
  NAMESPACE,
  refKey,
  selectionOf,
} from '@leafward/model';
import {
  byFormerKey,
  formerCompositeOf,
  formerRefOf,
  formerUidOf,
  graceOf,
  RELEASED_COMPOSITE,
  standsAlone,
} from '@leafward/model/api';
import type { Context } from './context.ts';
import { observeChildren, servedObject, terminatingNamespacesOf } from './relatives.ts';

/** A change of a ReleasedComposite is announced under the key of its composite too. */
function releasedAs({ released = [], lookup }: Context, composite: KubeObject): KubeObject[] {
  const found = released.flatMap((cache) => cache.find(byFormerKey, keyOf(composite)));
  if (found.length > 0) lookup.note(keyOf(composite));
  return found;
}

/** If an earlier composite of this name has left resources: whether they can be had back, or are going. */
export async function observeNamesake(
  context: Context,
  composite: KubeObject,
): Promise<Observed | undefined> {
  const { uid } = composite.metadata;
  const left = releasedAs(context, composite).filter((it) => formerUidOf(it) !== uid);
  if (left.length === 0 || !standsAlone(composite)) return undefined;
  const begun = left.find((it) => annotationOf(it, ANNOTATION.takenBy) === uid);
  // A composite that is deleted halfway finishes taking up, so that all the resources get one grace together.
  if (isDeleting(composite) && !(begun && hasFinalizer(composite, FINALIZER.composite))) return undefined;
  const released = begun ?? left.find((it) => !isDeleting(it));
  if (!released) return left[0] && { stage: 'awaitingTeardown', composite, released: left[0] };
  const revision = selectionOf(formerCompositeOf(released)).compositionRevisionRef?.name;
  return {
    stage: 'takingUp',
    definition: context.definition,
    composite,
    released,
    children: await observeChildren(context.lookup, released),
    hasRevision: !!revision && !!context.revisions.get(revision),
  };
}

/** If a deleted composite's resources get a grace. A handover that has begun is finished, whatever has changed. */
export function observeRelease(context: Context, composite: KubeObject, children: Children) {
  const { definition } = context;
  const released = releasedAs(context, composite).find((it) => formerUidOf(it) === composite.metadata.uid);
  if (!released && !definition.deleteGraceMs) return undefined;
  const { namespace: name } = composite.metadata;
  const namespace = name ? context.lookup.cached(context.namespaces, { ...NAMESPACE, name }) : undefined;
  const hasGrace = graceOf(definition, composite, namespace) !== undefined;
  const hasAnything = children.owned.length > 0 || dueStepsOf(composite, false).length > 0;
  return released || (hasGrace && hasAnything) ? { definition, released } : undefined;
}

/** Of a ReleasedComposite: whatever has its composite's name now. */
export async function namesakeOf(context: Context, released: KubeObject): Promise<KubeObject | undefined> {
  const ref = formerRefOf(released);
  if (!ref) return undefined;
  context.lookup.note(refKey(ref));
  if (context.apis.find(groupKindOf(ref))) return servedObject(context, ref);
  // Nothing here watches the kind of an XRD that is gone, or is another shard's.
  const namesake = await context.runtime.client.get(ref);
  if (namesake) await context.lookup.cacheOf(namesake);
  return namesake;
}

/** Undefined once its teardown can go on. */
export async function observeGrace(
  context: Context,
  released: KubeObject,
  children: Children,
): Promise<Observed | undefined> {
  const namesake = await namesakeOf(context, released);
  if (isDeleting(released)) {
    return namesake && isHandingOver(released, namesake)
      ? { stage: 'handingOver', composite: released, namesake }
      : undefined;
  }
  // While they change hands, a loose resource is one that an orphan delete has cut from the composite.
  if (!isHandingOver(released, namesake) && childrenToAdopt(released, children).length > 0)
    return { stage: 'unadopted', composite: released, children };
  const { graceSeconds } = RELEASED_COMPOSITE.parse(released).spec;
  return {
    stage: 'inGrace',
    composite: released,
    namesake,
    children,
    graceMs: graceSeconds && graceSeconds * 1000,
    terminatingNamespaces: terminatingNamespacesOf(context, released, children.owned),
    now: Date.now(),
  };
}
