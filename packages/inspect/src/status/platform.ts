import { conditionOf, isPaused, type KubeObject, refOf, sameKind } from '@leafward/model';
import { COMPOSITION, COMPOSITION_ROLLOUT, currentRolloutOf } from '@leafward/model/api';
import { isXrd, rolloutRefsOf, rolloutRemedies, type UnreadableKind } from '@leafward/teardown';
import type { Branch } from './members.ts';
import type { Trouble } from './troubles.ts';

// Troubles that are not of one member's making.

/** A new package is unhealthy until its image is pulled and its pod runs. */
const INSTALL_PATIENCE_MS = 5 * 60_000;

/** A halted rollout concerns every composite that follows the Composition, whether it has moved or is held back. */
function haltOf(record: KubeObject, branches: readonly Branch[]): Trouble[] {
  const state = currentRolloutOf(record);
  if (state?.phase !== 'Halted') return [];
  const subject = { apiVersion: COMPOSITION.apiVersion, kind: COMPOSITION.kind, name: state.composition };
  const since = state.failures.map((failure) => failure.since).sort()[0] ?? state.startedAt;
  const finding = { object: subject, message: state.summary, since, remedies: [] };
  const remedies = rolloutRemedies(state);
  return branches
    .filter(({ all }) => all.some((object) => rolloutRefsOf(object)[0]?.name === state.composition))
    .map(({ top }) => ({ state: 'Halted', member: top, finding, subject, remedies }));
}

/** Of an XRD or a package. */
function faultOf(object: KubeObject, now: number): Trouble[] {
  // An XRD with a setting that has no effect is still served. A package is unsynced only while it is paused.
  const synced = isXrd(object) && !isPaused(object) ? ['Synced'] : [];
  const fault = ['Established', 'Offered', 'Installed', 'Healthy', ...synced]
    .map((type) => conditionOf(object, type))
    .find((condition) => condition && condition.status !== 'True');
  if (!fault) return [];
  const subject = refOf(object);
  const message = `not ${fault.type.toLowerCase()}: ${fault.message ?? fault.reason}`;
  const isNew = now - Date.parse(object.metadata.creationTimestamp ?? '') < INSTALL_PATIENCE_MS;
  return [
    {
      state: isNew ? 'Creating' : 'Failing',
      finding: { object: subject, message, since: fault.lastTransitionTime, remedies: [] },
      subject,
      remedies: [{ purpose: 'for the details', program: 'leafward', verb: 'why', object: subject, args: [] }],
    },
  ];
}

export const platformTroublesOf = (
  object: KubeObject,
  branches: readonly Branch[],
  now: number,
): Trouble[] => (sameKind(object, COMPOSITION_ROLLOUT) ? haltOf(object, branches) : faultOf(object, now));

/** Whatever is the matter with its objects cannot be seen, which must not pass for good news. */
export const unreadableTrouble = ({ apiVersion, kind, message }: UnreadableKind): Trouble => ({
  state: 'Failing',
  finding: {
    object: { apiVersion, kind },
    message: `objects of this kind cannot be read: ${message}`,
    remedies: [],
  },
});
