import { type KubeObject, type Manifest, type OwnerReference, ownersOf, sameKind } from '@leafward/model';
import { isUsage } from '@leafward/model/api';
import { endsOf } from './order/usages.ts';

/** The owners that may keep the object alive when those with the UIDs in `leaving` go. */
export function otherOwnersOf(object: KubeObject, leaving: ReadonlySet<string>): OwnerReference[] {
  return ownersOf(object).filter((owner) => !leaving.has(owner.uid) && !isUserOf(object, owner));
}

/** A Usage names its user as an owner only in order to be collected with it. */
function isUserOf(object: Manifest, owner: OwnerReference): boolean {
  const user = isUsage(object) ? endsOf(object).by : undefined;
  return user !== undefined && sameKind(user, owner) && user.name === owner.name;
}
