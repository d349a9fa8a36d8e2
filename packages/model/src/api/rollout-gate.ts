import { dig, type KubeObject, type Manifest } from '../objects/index.ts';
import type { Rollout, Rollouts } from './rollout.ts';
import { isStaged } from './rollout-stages.ts';

/** How `admitted` names a composite. Unlike a UID, it survives a restore from backup. */
export const admissionNameOf = ({ metadata: { namespace, name } }: Manifest): string =>
  namespace ? `${namespace}/${name}` : name;

export const isRolloutOf = (revision: Manifest, rollout: Rollout): boolean =>
  rollout.revision === revision.metadata.name && rollout.number === dig(revision, 'spec', 'revision');

export const rolloutOf = ({ rollouts }: Rollouts, revision: Manifest): Rollout | undefined =>
  rollouts.find((rollout) => rollout.phase !== 'Superseded' && isRolloutOf(revision, rollout));

/** False of a revision whose latest rollout was halted, undone or overtaken, or is under way. */
export const isProven = ({ rollouts }: Rollouts, revision: Manifest): boolean =>
  (rollouts.find((rollout) => isRolloutOf(revision, rollout))?.phase ?? 'Complete') === 'Complete';

/** The revision carries its own stages, so no cache can show it to a composite without them. */
export const needsRollout = ({ paused }: Rollouts, composition: Manifest, revision: Manifest): boolean =>
  isStaged(revision) || isStaged(composition) || paused === true;

export type Gate = Readonly<{
  composite: Manifest;
  composition: Manifest;
  /** The revisions that its selector matches, newest first. Without rollouts it would have the first. */
  matching: readonly KubeObject[];
  /** The name of the revision that it has. */
  currentName: string | undefined;
  record: Rollouts;
}>;

/** The revision that the rollouts let a composite have. Undefined while a new one waits for a rollout to begin. */
export function gatedRevision(gate: Gate): KubeObject | undefined {
  const { composite, composition, matching, currentName, record } = gate;
  const [wanted, ...older] = matching;
  if (!wanted) return undefined;
  const current = matching.find(({ metadata }) => metadata.name === currentName);
  const rollout = rolloutOf(record, wanted);
  if (!rollout) return needsRollout(record, composition, wanted) ? current : wanted;
  if (rollout.phase === 'Complete') return wanted;

  const stable =
    older.find(({ metadata }) => rollout.from.includes(metadata.name)) ??
    older.find((it) => isProven(record, it));
  if (rollout.phase === 'Undone') return stable ?? current ?? wanted;
  const isOpen = rollout.phase === 'Progressing' && !record.paused;
  if (isOpen && rollout.admitted.includes(admissionNameOf(composite))) return wanted;
  return current ?? stable ?? wanted;
}
