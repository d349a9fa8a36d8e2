import {
  type Blocker,
  blockersOf,
  type DeleteStep,
  isComposite,
  type KubeObject,
  keyOf,
  membersOf,
  pendingStepsOf,
  type Tree,
} from '@leafward/model';
import { indexBy } from './collections.ts';
import type { Order } from './order/order.ts';

/** What the composite's status says of one of its `before-delete` steps. */
export const blockerOnStep = (owner: KubeObject, { name }: DeleteStep): Blocker | undefined =>
  blockersOf(owner).find(({ resource }) => resource === name);

export const hasFailed = (owner: KubeObject, step: DeleteStep): boolean =>
  ['BeforeDeleteFailed', 'Error', 'Refused'].includes(blockerOnStep(owner, step)?.reason ?? '');

/** Both are keys. Until the steps beneath `bearers` have finished, only the children in `exempt` may go. */
export type StepGate = Readonly<{ bearers: readonly string[]; exempt: ReadonlySet<string> }>;

/**
 * A nested composite's step may need anything around it, and no edge shows that, since it does not exist yet. So of
 * the `leaving` children, only those go ahead that have to be gone before such a step can begin.
 */
export function stepGateOf(leaving: readonly Tree[], { links, nestedLinks, demands }: Order): StepGate {
  const hasSteps = (member: KubeObject) => pendingStepsOf(member).length > 0 && isComposite(member);
  // A user elsewhere in the tree might be waiting for one of the siblings.
  const demanded = new Set(demands.map(({ to }) => to));
  const bearers = leaving.filter((tree) => membersOf(tree).some(hasSteps)).map(({ object }) => keyOf(object));
  const exempt = new Set(bearers);
  const linksTo = indexBy(bearers.length > 0 ? [...links, ...nestedLinks] : [], ({ to }) => to);
  for (const key of exempt) for (const { from } of linksTo.get(key) ?? []) exempt.add(from);
  return { bearers: [...exempt].some((key) => demanded.has(key)) ? [] : bearers, exempt };
}
