import {
  blockersOf,
  claimRefOf,
  conditionOf,
  isClaim,
  isComposite,
  isConditionTrue,
  isDeleting,
  isLeafwardKind,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  refOf,
  selectionOf,
} from '@leafward/model';
import { perObject, type Snapshot } from '@leafward/teardown';
import type { Member } from './document.ts';

/** A member of the fleet, and the claims and composites that were listed beneath it. `all` has both. */
export type Branch = Readonly<{ top: KubeObject; all: readonly KubeObject[] }>;

export function branchesOf(listed: Snapshot): Branch[] {
  const byTop = new Map<KubeObject, KubeObject[]>();
  for (const object of listed.objects) {
    const top = listed.rootOf(object);
    const all = byTop.get(top);
    if (all) all.push(object);
    else byTop.set(top, [object]);
  }
  return [...byTop].map(([top, all]) => ({ top, all }));
}

/** Leafward reports on a composite whatever is wrong beneath it. Under Crossplane, one stays Ready and Synced. */
const isEvidentlyWell = (listed: Snapshot, object: KubeObject): boolean =>
  listed.isLeafwards(object) &&
  !isDeleting(object) &&
  !labelOf(object, LABEL.released) &&
  blockersOf(object).length === 0 &&
  isConditionTrue(object, 'Ready') &&
  ['Synced', 'LastAsyncOperation'].every((type) => conditionOf(object, type)?.status !== 'False');

/** Whether what lies beneath the member has to be read. */
export const needsLook = (listed: Snapshot, { all }: Branch): boolean =>
  !all.every((object) => isEvidentlyWell(listed, object));

/** Whether its status is Leafward's to keep up to date. */
export const isServed = (listed: Snapshot, object: KubeObject): boolean =>
  isClaim(object) || isComposite(object) ? listed.isLeafwards(object) : isLeafwardKind(object);

export const readyMemberOf = perObject(
  (object: KubeObject): Member => ({
    key: keyOf(object),
    object: refOf(object),
    role: isClaim(object) ? 'claim' : isComposite(object) ? 'composite' : 'resource',
    namespace: object.metadata.namespace ?? labelOf(object, LABEL.claimNamespace),
    claim: claimRefOf(object),
    composition: selectionOf(object).compositionRef?.name,
    state: 'Ready',
  }),
);
