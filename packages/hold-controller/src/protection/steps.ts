import {
  ANNOTATION,
  annotationOf,
  describe,
  isComposite,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  listSome,
  namespacesNeededBySteps,
  pendingStepsOf,
} from '@leafward/model';
import { isReleasedComposite } from '@leafward/model/api';
import type { Context } from '../context.ts';
import type { Want } from '../marks/wants.ts';
import { namespaceRef } from '../observe/lineage.ts';

/** `root` is the claim or composite at the top of the composite's tree. */
export function stepWants(composite: KubeObject, root: KubeObject): Want[] {
  const { apiVersion, kind } = composite;
  const steps = listSome(pendingStepsOf(composite).map(({ name }) => name));
  const isHomeless = !root.metadata.namespace && labelOf(root, LABEL.released);
  const home = root.metadata.namespace ?? (isHomeless ? undefined : labelOf(root, LABEL.claimNamespace));
  return namespacesNeededBySteps(composite, home).map((namespace) => ({
    target: namespaceRef(namespace),
    mark: 'inUse',
    kinds: [{ apiVersion, kind }],
    cause: `${describe(root)} needs it for the before-delete step ${steps}, which cannot run in a namespace that is being deleted. Delete that first`,
  }));
}

/** Holds the namespaces that `before-delete` steps need. Like protection, it is synchronous with the watch. */
export function holdNamespacesOfSteps({ observer, lineage, holds }: Context): void {
  const hasSteps = (object: KubeObject | undefined) => !!object && !!annotationOf(object, ANNOTATION.steps);
  observer.changes$.subscribe(({ object, previous }) => {
    if (!hasSteps(object) && !hasSteps(previous)) return;
    const composite = observer.get(keyOf(object));
    const isOurs =
      composite && isComposite(composite) && (lineage.isRunHere(composite) || isReleasedComposite(composite));
    const wants = isOurs ? stepWants(composite, lineage.chainOf(composite).at(-1) ?? composite) : [];
    holds.want(`steps ${keyOf(object)}`, wants);
  });
}
