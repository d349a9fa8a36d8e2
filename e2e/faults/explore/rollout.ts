import assert from 'node:assert/strict';
import { Catalog } from '@leafward/inspect/catalog';
import { ANNOTATION, blockersOf, refOf } from '@leafward/model';
import { decideUndo } from '@leafward/workflows/rollout/decide';
import { steer } from '@leafward/workflows/rollout/steer';
import { partsOf } from '../lab/apis.ts';

const STAGED = { [ANNOTATION.rollout]: '1', [ANNOTATION.rolloutSoak]: '0s' };
const SILENT = { say() {} };

function edit(run, choose) {
  const resources = choose(partsOf(run.lab.cloud));
  return run.apply(run.user.composition({ resources, metadata: { name: run.id, annotations: STAGED } }));
}

const reaches = (run, what, check) =>
  run.until(what, () => {
    const latest = run.all('CompositionRollout')[0]?.spec.rollouts[0];
    return latest && check(latest) && latest;
  });

/** Where in the run's changes each composite first had the revision. */
function movesTo(run, { revision }) {
  const positions = run
    .all('XApp')
    .map(({ metadata }) =>
      run.changes.findIndex(
        ({ object }) =>
          object.metadata.uid === metadata.uid && object.spec.compositionRevisionRef?.name === revision,
      ),
    );
  return positions.filter((position) => position >= 0).sort((a, b) => a - b);
}

/** An edit that drops a server halts at one claim and is undone. The next edit goes through its stages. */
export const rollout = {
  async given(run) {
    const composition = await edit(run, ({ network, server }) => ({ network, server }));
    await reaches(run, 'the first revision', ({ phase }) => phase === 'Complete');
    await Promise.all(['a', 'b'].map((name) => run.provision(run.claim(run.id, {}, { name }))));
    return composition;
  },
  async when(run, composition) {
    await edit(run, ({ network }) => ({ network }));
    const bad = await reaches(run, 'the halt', ({ failures }) => failures[0]?.reason === 'PruneWithheld');

    const { client } = run.user;
    run.lab.catalog ??= Catalog.load(client);
    const cluster = { client, catalog: await run.lab.catalog };
    await steer(cluster, SILENT, refOf(composition), (staging) => decideUndo(staging, undefined, Date.now()));
    await reaches(run, 'the undo', ({ phase, moved }) => phase === 'Undone' && moved === 0);
    await run.until('the way back', () => run.all('XApp').every((it) => blockersOf(it).length === 0));

    await edit(run, ({ network, server, cache }) => ({ network, server, cache }));
    const good = await reaches(
      run,
      'the last stage',
      ({ number, phase }) => number === 3 && phase === 'Complete',
    );
    assert.equal(movesTo(run, bad).length, 1, 'a halted revision went beyond its first stage');
    const firstReady = run.changes.findIndex(
      ({ object }) => object.metadata.annotations?.[ANNOTATION.resourceName] === 'cache' && object.status,
    );
    assert.ok(movesTo(run, good)[1] > firstReady, 'a stage began before the one before it was ready');
  },
};
