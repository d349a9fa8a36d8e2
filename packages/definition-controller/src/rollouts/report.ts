import { ANNOTATION, annotationOf, type KubeObject } from '@leafward/model';
import type { RolloutState } from '@leafward/model/api';

/** It leaves out the count of composites, since every watcher of Compositions hears of each change. */
function messageOf({ phase, number, stage, stages, summary }: RolloutState): string {
  return phase === 'Progressing' && stage > 0
    ? `revision ${number} is at stage ${stage} of ${stages.length} (${stages[stage - 1]})`
    : summary;
}

/** The annotations that show the rollout on its Composition, or undefined if it has them already. */
export function reportOn(composition: KubeObject, state: RolloutState | undefined) {
  const annotations = {
    [ANNOTATION.rolloutPhase]: state?.phase ?? null,
    [ANNOTATION.rolloutMessage]: state ? messageOf(state) : null,
    [ANNOTATION.rolloutGeneration]: state ? String(composition.metadata.generation) : null,
  };
  const isShown = Object.entries(annotations).every(
    ([key, value]) => (annotationOf(composition, key) ?? null) === value,
  );
  return isShown ? undefined : annotations;
}
