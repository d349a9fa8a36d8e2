import {
  isProtectionFromClaim,
  type KubeObject,
  LABEL,
  labelOf,
  PROTECTED_BENEATH,
  protectionSetting,
  type Tree,
} from '@leafward/model';
import type { Snapshot } from '../snapshot.ts';
import type { Finding } from './finding.ts';
import { finding } from './own.ts';
import { unprotect } from './remedies.ts';

const liesBeneath = (object: KubeObject) => labelOf(object, LABEL.protected) === PROTECTED_BENEATH;

/** Why the object is protected, if it is, down to where "false" would end that. */
export function explainProtection(snapshot: Snapshot, object: KubeObject): Finding | undefined {
  const hold = snapshot.holdsOn(object).find(({ reason }) => reason === 'Protected');
  if (!hold) return undefined;
  const message = `protected: ${hold.cause}`;
  if (!liesBeneath(object)) {
    // The nearest setting wins, and a default is turned off from the top.
    const isSetter = (link: KubeObject) => protectionSetting(link) && !isProtectionFromClaim(link);
    const setter = snapshot.lineageOf(object).findLast(isSetter) ?? snapshot.rootOf(object);
    return finding(object, 'Protected', message, { remedies: [unprotect(setter)] });
  }
  const originsIn = ({ object: member, children }: Tree): Finding[] => {
    const own = liesBeneath(member) ? undefined : explainProtection(snapshot, member);
    return own ? [own] : children.flatMap(originsIn);
  };
  const contents = snapshot.contentsOf(object);
  const inside = new Set(contents);
  const tops = contents.filter((one) => snapshot.rootOf(one) === one || !inside.has(snapshot.rootOf(one)));
  const causes = [object, ...tops].flatMap((top) => originsIn(snapshot.treeOf(top)));
  return finding(object, 'Protected', causes.length > 0 ? 'something in it is protected' : message, {
    causes,
  });
}
