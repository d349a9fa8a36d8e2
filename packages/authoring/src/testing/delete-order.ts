import { overlay } from '@leafward/functions';
import {
  ANNOTATION,
  annotationList,
  controllerOf,
  hasLabels,
  isDeleteStep,
  type KubeObject,
  keyOf,
  type Manifest,
  membersOf,
  once,
  orderRecordOf,
  sameKind,
  type Tree,
} from '@leafward/model';
import { isUsage, usageOf } from '@leafward/model/api';
import { indexUsages, type Order, orderOf } from '@leafward/teardown';
import { descendantsOf, type Resource } from '../render/settle.ts';

/** With its selectors resolved among the tree's objects, as the controller would. */
function resolved(usage: Manifest, objects: readonly Manifest[]): Manifest {
  const ends = (['of', 'by'] as const).map((side) => {
    const end = usageOf(usage)[side];
    const fits = (object: Manifest) =>
      !!end?.selector &&
      sameKind(object, end) &&
      hasLabels(object, end.selector.matchLabels) &&
      (!end.selector.matchControllerRef || controllerOf(object)?.uid === controllerOf(usage)?.uid);
    const [name] = end?.name
      ? []
      : objects
          .filter(fits)
          .map(({ metadata }) => metadata.name)
          .sort();
    return name ? { spec: { [side]: { resourceRef: { name } } } } : {};
  });
  return ends.reduce(overlay, usage) as Manifest;
}

const treeOf = ({ live, children }: Resource): Tree => ({
  object: live as KubeObject,
  children: [...children.values()].map(treeOf),
});

function lineageOf(root: Resource, resource: Resource): Resource[] {
  const next = [...root.children.values()].find(
    (child) => child === resource || descendantsOf(child).includes(resource),
  );
  return next ? [root, ...lineageOf(next, resource)] : [root];
}

/** The names of the steps that a step waits for. Between steps, `depends-on` orders the runs. */
function runsAfter(owner: Resource, step: Resource): Set<string> {
  const earlier = new Set(annotationList(step.live, ANNOTATION.dependsOn));
  for (const name of earlier) {
    const other = owner.children.get(name)?.live;
    if (other && isDeleteStep(other))
      for (const it of annotationList(other, ANNOTATION.dependsOn)) earlier.add(it);
  }
  return earlier;
}

const orders = new WeakMap<Resource, Order>();

function orderBeneath(owner: Resource, root: Resource): Order {
  const objects = membersOf(treeOf(root));
  const usages = indexUsages(objects.filter(isUsage).map((usage) => resolved(usage, objects)));
  const annotations = { [ANNOTATION.order]: orderRecordOf(owner.pass?.composed.order ?? {}) };
  const recorded = overlay(owner.pass?.composite ?? owner.live, { metadata: { annotations } });
  return orderOf(recorded as Manifest, treeOf(owner).children, usages);
}

/**
 * Whether teardown makes sure that the first has gone before it deletes the second, or has finished if it is a
 * `before-delete` step. Luck does not count.
 */
export function goesBefore(root: Resource, first: Resource, second: Resource): boolean {
  const [toFirst, toSecond] = [lineageOf(root, first), lineageOf(root, second)];
  const fork = toFirst.findIndex((it, depth) => it !== toSecond[depth]);
  const [owner, from, to] = [toFirst[fork - 1], toFirst[fork], toSecond[fork]];
  // A composite outlasts what it composed.
  if (!owner || !from || !to) return !!from;

  const [isFromStep, isToStep] = [isDeleteStep(from.live), isDeleteStep(to.live)];
  if (isFromStep && isToStep) return runsAfter(owner, to).has(from.name);
  if (isFromStep || isToStep) return isFromStep;

  const { links } = once(orders, owner, () => orderBeneath(owner, root));
  const later = new Set([keyOf(from.live)]);
  for (const key of later) for (const link of links) if (link.from === key) later.add(link.to);
  return later.has(keyOf(to.live));
}
