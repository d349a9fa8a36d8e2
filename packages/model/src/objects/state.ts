import { isRoutine, type Wait } from './blockers.ts';
import { isConditionTrue } from './conditions.ts';
import { digString } from './json.ts';
import { LABEL } from './keys.ts';
import { isDeleting, labelOf, type Manifest } from './object.ts';

/** The status field behind the column STATE. An XRD may have a `state` of its own. */
export const STATE_FIELD = 'leafwardState';

export const stateShownBy = (object: unknown): string | undefined => digString(object, 'status', STATE_FIELD);

/** One word for a claim or composite that is about to report these blockers, root causes first. */
export function stateOf(object: Manifest, isReady: boolean, blockers: readonly Wait[] = []): string {
  const cause = blockers.find((blocker) => !isRoutine(blocker));
  if (isDeleting(object)) return cause ? `Stuck:${cause.reason}` : 'Deleting';
  if (cause) return `Blocked:${cause.reason}`;
  if (labelOf(object, LABEL.released)) return 'Released';
  if (isReady) return 'Ready';
  return isConditionTrue(object, 'Ready') || stateShownBy(object) === 'Unready' ? 'Unready' : 'Creating';
}
