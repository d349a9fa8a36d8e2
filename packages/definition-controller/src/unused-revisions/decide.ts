import {
  hasLabels,
  holdsOn,
  isDeleting,
  type KubeObject,
  type LabelSelector,
  type SelectionFields,
} from '@leafward/model';
import { isProven, keptRevisionsOf, type Rollouts } from '@leafward/model/api';

export type Observed = Readonly<{
  composition: KubeObject;
  /** Newest first. */
  history: readonly KubeObject[];
  record: Rollouts;
  /** What the claims and composites of its kinds have chosen. */
  selections: readonly SelectionFields[];
  /** What their XRDs choose for new ones. */
  defaultSelectors: readonly LabelSelector[];
}>;

/** The revisions to remove. */
export function decide({
  composition,
  history,
  record,
  selections,
  defaultSelectors,
}: Observed): KubeObject[] {
  const selectors = [
    ...defaultSelectors,
    ...selections.flatMap((it) => it.compositionRevisionSelector ?? []),
  ];
  const selected = selectors.flatMap(
    ({ matchLabels }) => history.find((it) => hasLabels(it, matchLabels)) ?? [],
  );
  const newest = history.slice(0, keptRevisionsOf(composition));
  const kept = new Set([
    ...[...newest, ...selected].map(({ metadata }) => metadata.name),
    ...selections.map((it) => it.compositionRevisionRef?.name),
  ]);
  // `rollout undo` must have something to return to.
  const [latest] = record.rollouts;
  const unproven = history.filter((it) => kept.has(it.metadata.name) && !isProven(record, it));
  const fallbacks = record.rollouts
    .filter((it) => it === latest || unproven.some(({ metadata }) => metadata.name === it.revision))
    .flatMap(({ from }) => from);
  return history.filter((revision) => {
    const { name } = revision.metadata;
    return (
      !kept.has(name) && !fallbacks.includes(name) && !isDeleting(revision) && holdsOn(revision).length === 0
    );
  });
}
