import {
  byCompositionName,
  type Runtime,
  type ServedApis,
  skipInitial,
  startController,
  triggerKeys,
  triggerRelated,
} from '@leafward/core';
import { COMPOSITION, COMPOSITION_REVISION } from '@leafward/model/api';
import { filter, merge } from 'rxjs';
import { act } from './act.ts';
import { decide } from './decide.ts';
import { RevisionObserver } from './observe.ts';
import { failureStatus, status } from './status.ts';

/**
 * Keeps a revision for each content that a Composition has had, and after the Composition's deletion those that
 * are still in use. Its keys are the names of Compositions.
 */
export async function startRevisionController(
  runtime: Runtime,
  apis: ServedApis,
  makesRevisions: boolean,
): Promise<void> {
  const watches = runtime.watches();
  const [compositions, revisions, xrds] = await Promise.all([
    watches.synced(COMPOSITION),
    watches.synced(COMPOSITION_REVISION),
    Promise.all(apis.serving.xrdKinds.map((kind) => watches.synced(kind))),
  ]);
  const observer = new RevisionObserver({ runtime, compositions, revisions, xrds, makesRevisions });
  const movedBetweenEngines$ = merge(...xrds.map((cache) => cache.changes$)).pipe(
    skipInitial(),
    filter(({ previous, deleted }) => !makesRevisions && (deleted || !previous)),
  );
  startController(runtime, {
    name: 'revision',
    triggers: [
      compositions.changes$.pipe(triggerRelated(({ metadata }) => [metadata.name])),
      revisions.changes$.pipe(triggerRelated(byCompositionName)),
      observer.userLeft$.pipe(triggerKeys((name) => [name])),
      movedBetweenEngines$.pipe(triggerKeys(() => revisions.list().flatMap(byCompositionName), 'background')),
    ],
    observe: (name, attempt) => observer.observe(name, attempt),
    decide,
    act: (steps) => act(runtime.client, steps),
    status: (_, observed) => status(observed),
    failureStatus: (message, _, observed) => failureStatus(message, observed),
  });
}
