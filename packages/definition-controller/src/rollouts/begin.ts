import { type KubeObject, sameJson, timestamp } from '@leafward/model';
import { isUnderWay, newRollout, type Rollout, revisionNumberOf } from '@leafward/model/api';
import { ended } from './advance.ts';
import type { Member, Observed } from './observed.ts';

/** The revisions that are known to work, in place of one whose latest rollout did not complete. */
function provenFor(name: string, earlier: readonly Rollout[]): readonly string[] {
  const latest = earlier.find(({ revision, from }) => revision === name || from.includes(name));
  return latest?.revision === name && latest.phase !== 'Complete' ? latest.from : [name];
}

const specOf = ({ spec }: KubeObject) => ({ ...(spec as object), revision: undefined });

/** The rollout of a revision, before its first stage. `members` are the composites that end up on it. */
export function begin(
  revision: KubeObject,
  stages: string[],
  members: readonly Member[],
  earlier: readonly Rollout[],
  { history, now }: Pick<Observed, 'history' | 'now'>,
): Rollout {
  const inUse = new Set(members.flatMap(({ currentName }) => currentName ?? []));
  const proven = new Set([...inUse].flatMap((name) => provenFor(name, earlier)));
  const from = history.filter(({ metadata }) => proven.has(metadata.name));
  const abandoned = earlier.filter((it) => inUse.has(it.revision) && isUnderWay(it));
  const rollout: Rollout = {
    ...newRollout(revision.metadata.name, revisionNumberOf(revision), now),
    from: from.filter((it) => it !== revision).map(({ metadata }) => metadata.name),
    stages,
    total: members.length,
    judgedSince: abandoned.map((it) => it.judgedSince).sort()[0] ?? timestamp(new Date(now)),
  };
  // There is nothing to try out in a first revision, a change of metadata, or a revert of what was abandoned.
  return from.every((it) => sameJson(specOf(it), specOf(revision)))
    ? ended({ ...rollout, moved: members.length }, 'Complete', now)
    : rollout;
}
