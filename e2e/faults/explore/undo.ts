import assert from 'node:assert/strict';
import { ANNOTATION, annotationOf, blockersOf } from '@leafward/model';
import { endJob } from '../../rig/jobs.ts';

const emptied = (run) => run.until('everything to go', () => run.objects.length === 0);
const pieceUids = (run) =>
  run
    .all('Piece')
    .map(({ metadata }) => metadata.uid)
    .sort();

/** Deletes the composite, and gives its ReleasedComposite once the grace has begun. */
async function release(run, composite, request) {
  await run.delete(composite, request);
  await run.gone(composite);
  return run.until('the grace', () =>
    run.all('ReleasedComposite').find((it) => annotationOf(it, ANNOTATION.deleteAfter)),
  );
}

async function deleteAndRevert(run, composite, composition, request) {
  const before = pieceUids(run);
  await release(run, composite, request);
  const back = await run.provision(run.lease(composition));
  await run.until('the handover to end', () => run.all('ReleasedComposite').length === 0);
  assert.deepEqual(pieceUids(run), before, 'P9: the composite came back with other resources');
  return back;
}

/** Graces of composites without a claim, and `before-delete` steps. The referee judges when and how often those run. */
export const UNDO_SCENARIOS = {
  'grace-and-take-up': {
    given: (run) => run.provision(run.lease('lease')),
    when: (run, composite) => deleteAndRevert(run, composite, 'lease', 'Foreground'),
  },
  'grace-then-step': {
    given: (run) => run.provision(run.lease('dumped-lease')),
    async when(run, composite) {
      const back = await deleteAndRevert(run, composite, 'dumped-lease', 'Background');
      const released = await release(run, back, 'Background');
      await run.annotate(released, ANNOTATION.deleteAfter, '2000-01-01T00:00:00Z');
      await emptied(run);
    },
  },
  'step-background': {
    given: (run) => run.provision(run.claim('dumped')),
    when: (run, claim) => run.delete(claim, 'Background').then(() => emptied(run)),
  },
  'step-nested-foreground': {
    given: (run) => run.provision(run.claim('dumped-nested')),
    when: (run, claim) => run.delete(claim, 'Foreground').then(() => emptied(run)),
  },
  'step-retry': {
    given: (run) => run.provision(run.claim('backed-up')),
    async when(run, claim) {
      const [composite] = run.all('XApp');
      const nextJob = () => run.until('the Job', () => run.all('Job')[0]);
      await run.delete(claim);
      const failed = await endJob(run.user, await nextJob(), 'Failed');
      await run.until('the failure to be named', () =>
        blockersOf(run.live(composite)).some(({ reason }) => reason === 'BeforeDeleteFailed'),
      );
      await run.annotate(composite, ANNOTATION.retry, 'again');
      await run.gone(failed);
      await endJob(run.user, await nextJob(), 'Complete');
      await emptied(run);
    },
  },
};
