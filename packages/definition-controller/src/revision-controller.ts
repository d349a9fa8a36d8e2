import { byCompositionName, isStale, type Runtime } from '@leafward/core';
import { compositionProblems } from '@leafward/functions';
import { isDeleting, messageOf } from '@leafward/model';
import { annotationProblems, COMPOSITION, COMPOSITION_REVISION } from '@leafward/model/api';
import { decideRevisions } from './revisions.ts';

/** Keeps a revision for each content that a Composition has had, and warns of a Composition's faults. */
export async function startRevisionController(runtime: Runtime): Promise<void> {
  const { client, events } = runtime;
  const watches = runtime.watches();
  const [compositions, revisions] = await Promise.all([
    watches.synced(COMPOSITION),
    watches.synced(COMPOSITION_REVISION),
  ]);

  async function reconcile(name: string) {
    const composition = compositions.get(name);
    if (!composition || isDeleting(composition)) return;
    try {
      const problems = [
        ...annotationProblems(composition),
        ...compositionProblems(COMPOSITION.parse(composition).spec),
      ];
      if (problems.length > 0)
        events.record(composition, 'Warning', 'InvalidComposition', problems.join('; '));
      for (const step of decideRevisions(composition, revisions.find(byCompositionName, name))) {
        await (step.do === 'create'
          ? client.create(step.manifest)
          : client.mergePatch(step.revision, step.patch));
      }
    } catch (error) {
      if (!isStale(error)) events.record(composition, 'Warning', 'CreateRevision', messageOf(error));
      throw error;
    }
  }

  const queue = runtime.controller('revision', { reconcile });
  compositions.changes$.subscribe(({ object }) => queue.add(object.metadata.name));
  revisions.changes$.subscribe(({ object }) => {
    for (const name of byCompositionName(object)) queue.add(name);
  });
}
