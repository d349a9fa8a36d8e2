import { CRD, describeRef, listSome, NAMESPACE, sameKind } from '@leafward/model';
import { TWIN_XRD, XRD } from '@leafward/model/api';
import { indexBy, type Plan, type Planned } from '@leafward/teardown';
import type { Change, TreeChanges } from './document.ts';
import { Remarks } from './remarks.ts';

export function changeOfPlanned({ object, resource, outcome, after, note, hasGrace }: Planned): Change {
  const remarks = [after.length > 0 && `after ${listSome(after)}`, note].filter(Boolean).join('; ');
  return {
    outcome: outcome === 'blocked' ? 'withheld' : outcome,
    object,
    resource,
    hasGrace,
    note: remarks || undefined,
  };
}

/** The plan of a delete, in the terms of the plan of a change. */
export function changesOfDelete({ object, refused, waves, steps, blocked, causes }: Plan): Change[] {
  const reasons = new Remarks();
  for (const cause of causes)
    reasons.add(cause.message, describeRef({ apiVersion: '', name: '', ...cause.object }));
  const why = reasons.list().join('; ') || undefined;
  if (refused) return [{ outcome: 'refused', object, note: `its delete is refused. ${why ?? ''}`.trim() }];
  const waiting = blocked
    .map(changeOfPlanned)
    .map((change, i) => (i === 0 ? { ...change, note: why } : change));
  const made = steps.map(
    ({ object, resource, note }): Change => ({ outcome: 'created', object, resource, note }),
  );
  return [...made, ...waves.flat().map(changeOfPlanned), ...waiting];
}

/** Trees that lose the same resources in the same way form a group. */
export function findingsOfDeletes(plans: readonly Plan[]) {
  const trees = plans.map((plan) => ({
    object: plan.object,
    engine: plan.engine,
    changes: changesOfDelete(plan),
  }));
  const isTree = ({ changes }: TreeChanges) => changes.some(({ resource }) => resource);
  const likenessOf = ({ engine, changes }: TreeChanges) =>
    JSON.stringify([engine, changes.map((change) => ({ ...change, object: change.object.kind }))]);
  // The delete of a namespace or an XRD is no composite's, whatever it takes along.
  const isComposite = (tree: TreeChanges) =>
    isTree(tree) && ![NAMESPACE, CRD, XRD, TWIN_XRD].some((kind) => sameKind(kind, tree.object));
  return {
    objects: trees.flatMap((tree) => (isComposite(tree) ? [] : tree.changes)),
    groups: [...indexBy(trees.filter(isComposite), likenessOf).values()].map((composites) => ({
      count: composites.length,
      composites,
    })),
    warnings: plans.flatMap(({ warnings, incomplete }) => warnings.filter((it) => !incomplete.includes(it))),
    incomplete: plans.flatMap(({ incomplete }) => incomplete),
  };
}
