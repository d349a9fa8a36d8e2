import { beforeAll, expect, test } from 'vitest';
import { explore, surveyAll } from '../explore/explorer.ts';
import { FAULTS } from '../explore/faults.ts';
import { sabotageEach } from '../explore/safeguards.ts';
import { sampleOf } from '../explore/sample.ts';
import { walkAll } from '../walk/walk.ts';
import { Walker } from '../walk/walker.ts';

const SEED = 1;

const failuresOf = (outcomes) => outcomes.flatMap(({ failure }) => failure ?? []);

export function exploration(lab) {
  let positions;
  beforeAll(async () => {
    positions = await surveyAll(lab());
  });

  test('a sample of each fault breaks no promise, and ends as the healthy run does', async () => {
    const sample = Object.values(FAULTS).flatMap((fault) =>
      sampleOf(
        positions.filter((position) => position.fault === fault),
        4,
        SEED,
      ),
    );
    const outcomes = await explore(lab(), sample);
    expect(failuresOf(outcomes)).toEqual([]);
    expect(outcomes.filter(({ struck }) => struck).length).toBeGreaterThan(sample.length / 2);
  });

  test('random walks break no promise, and all come to the same end', async () => {
    expect(failuresOf(await walkAll(lab(), { seed: SEED, steps: 120 }))).toEqual([]);
  });

  test('with the rule of intent off, a walk finds the loss after each kind of slip', async () => {
    const slips = [
      (walker, loss) => walker.setEnvironment('stroe').then(loss),
      (walker, loss) => walker.setFunctionBroken(true).then(loss),
      (_, loss) => lab().sharedApis.withMistakenXrd(loss),
    ];
    await lab().withArguments(['--prune', 'always'], async () => {
      for (const slip of slips) {
        const walker = new Walker(lab());
        await walker.begin();
        const { run } = walker;
        await run.ready(await walker.apply());
        const store = await run.until('a Store', () => run.all('Store')[0]);
        await slip(walker, () => run.gone(store));
        expect(() => run.check()).toThrow(/P9: leafward deleted Store/);
        await run.clear();
        run.close();
      }
    });
  });

  test('with a safeguard off, the explorer finds the bug, and says how to repeat it', async () => {
    const outcomes = await sabotageEach(lab(), positions);
    expect(failuresOf(outcomes)).toEqual([]);
    for (const { report } of outcomes) expect(report).toContain('pnpm faults --position ');
  });
}
