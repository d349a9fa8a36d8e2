import { beforeAll, expect, test } from 'vitest';
import { explore, surveyAll } from '../explore/explorer.ts';
import { FAULTS } from '../explore/faults.ts';
import { sabotageEach } from '../explore/safeguards.ts';
import { sampleOf } from '../explore/sample.ts';
import { walkAll } from '../walk/walk.ts';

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

  test('with a safeguard off, the explorer finds the bug, and says how to repeat it', async () => {
    const outcomes = await sabotageEach(lab(), positions);
    expect(failuresOf(outcomes)).toEqual([]);
    for (const { report } of outcomes) expect(report).toContain('pnpm faults --position ');
  });
}
