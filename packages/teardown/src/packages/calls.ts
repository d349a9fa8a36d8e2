// What calls a Function. A pin or a rollout keeps a composite on steps that its Composition no longer has.
import { digArray, digString, type KubeObject, type Manifest, sameKind, selectionOf } from '@leafward/model';
import { COMPOSITION, COMPOSITION_REVISION, FUNCTION } from '@leafward/model/api';
import { indexBy, perObject } from '../collections.ts';
import type { Snapshot } from '../snapshot.ts';
import { isActiveRevision, revisionsOf } from './relations.ts';

/** Of a Composition or a CompositionRevision. */
export const functionsCalledBy = (composition: Manifest): string[] =>
  digArray(composition, 'spec', 'pipeline').flatMap((step) => digString(step, 'functionRef', 'name') ?? []);

export const revisionsUsedBy = (composite: Manifest): string[] =>
  [selectionOf(composite).compositionRevisionRef?.name ?? []].flat();

const usersOfRevisionsIn = perObject((snapshot: Snapshot) => indexBy(snapshot.objects, revisionsUsedBy));

/** The Compositions and CompositionRevisions whose steps need a Function's pod. One that is built in has none. */
export function pipelinesWith(snapshot: Snapshot, pkg: KubeObject): KubeObject[] {
  const hasPod = (revision: KubeObject) => isActiveRevision(revision) && digString(revision, 'spec', 'image');
  if (!sameKind(pkg, FUNCTION) || !revisionsOf(snapshot, pkg).some(hasPod)) return [];
  return snapshot.objects.filter(
    (it) =>
      [COMPOSITION, COMPOSITION_REVISION].some((kind) => sameKind(it, kind)) &&
      functionsCalledBy(it).includes(pkg.metadata.name),
  );
}

/** Of those, the Compositions, and the revisions that a composite is on. */
export const callersOf = (snapshot: Snapshot, pkg: KubeObject): KubeObject[] =>
  pipelinesWith(snapshot, pkg).filter(
    (it) => sameKind(it, COMPOSITION) || usersOfRevisionsIn(snapshot).has(it.metadata.name),
  );
