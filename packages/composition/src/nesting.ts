import { digString, type Manifest, machineryOf } from '@leafward/model';

/** Real platforms nest three or four deep. */
export const MAX_NESTING = 16;

/** A Composition that composes itself would multiply without end. `ancestors` are the composites above. */
export function nestingProblem(ancestors: readonly Manifest[], compositionName: string): string | undefined {
  const repeat = ancestors.find(
    (it) => digString(machineryOf(it), 'compositionRef', 'name') === compositionName,
  );
  if (repeat) {
    return `Composition ${compositionName} composes itself: ${repeat.kind} ${repeat.metadata.name} above this composite uses it too`;
  }
  return ancestors.length >= MAX_NESTING ? `composites are nested more than ${MAX_NESTING} deep` : undefined;
}
