import type { ServedApis } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  describe,
  isClaim,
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
import { mergeMap } from 'rxjs';
import type { Context } from '../context.ts';
import type { Want } from '../marks/wants.ts';
import { namespaceRef } from '../observe/lineage.ts';

/** The namespace whose deletion starts the tree's teardown, which a claim's grace would put off. */
function homeOf(root: KubeObject, hasGrace: boolean): string | undefined {
  if (root.metadata.namespace && !isClaim(root)) return root.metadata.namespace;
  if (labelOf(root, LABEL.released) || hasGrace) return undefined;
  return root.metadata.namespace ?? labelOf(root, LABEL.claimNamespace);
}

/** `root` is the claim or composite at the top of the composite's tree, and `hasGrace` is said of its API. */
export function stepWants(composite: KubeObject, root: KubeObject, hasGrace: boolean): Want[] {
  const { apiVersion, kind } = composite;
  const steps = listSome(pendingStepsOf(composite).map(({ name }) => name));
  return namespacesNeededBySteps(composite, homeOf(root, hasGrace)).map((namespace) => ({
    target: namespaceRef(namespace),
    mark: 'inUse',
    kinds: [{ apiVersion, kind }],
    cause: `${describe(root)} needs it for the before-delete step ${steps}, which cannot run in a namespace that is being deleted. Delete that first`,
  }));
}

/** Holds the namespaces that `before-delete` steps need. Like protection, it is synchronous with the watch. */
export function holdNamespacesOfSteps({ observer, lineage, holds }: Context, apis: ServedApis): void {
  const stepped = new Set<string>();

  function evaluate(key: string): void {
    const composite = observer.get(key);
    const isOurs =
      composite && isComposite(composite) && (lineage.isRunHere(composite) || isReleasedComposite(composite));
    if (!isOurs || !annotationOf(composite, ANNOTATION.steps)) {
      if (stepped.delete(key)) holds.want(`steps ${key}`, []);
      return;
    }
    stepped.add(key);
    const root = lineage.chainOf(composite).at(-1) ?? composite;
    holds.want(`steps ${key}`, stepWants(composite, root, !!lineage.apiOf(root)?.definition.deleteGraceMs));
  }

  observer.changes$.subscribe(({ object }) => evaluate(keyOf(object)));
  apis.started$.pipe(mergeMap(({ edited$ }) => edited$)).subscribe(() => [...stepped].forEach(evaluate));
}
