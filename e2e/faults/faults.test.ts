import { afterAll, beforeAll, describe } from 'vitest';
import { Lab } from './lab/lab.ts';
import { WITH_PROBE } from './memory/churn.ts';
import { exploration } from './suites/exploration.ts';
import { fairness } from './suites/fairness.ts';
import { lifetimes } from './suites/lifetimes.ts';
import { outages } from './suites/outages.ts';
import { regressions } from './suites/regressions.ts';
import { surroundings } from './suites/surroundings.ts';

// One lab serves all suites, in turn, since most faults reach everyone who shares it.
describe('faults', { concurrent: false }, () => {
  let lab;
  beforeAll(async () => {
    lab = await Lab.open({ env: WITH_PROBE });
  });
  afterAll(() => lab?.close());

  // Fairness is the last: it leaves a thousand claims behind.
  for (const suite of [lifetimes, exploration, regressions, surroundings, outages, fairness]) {
    describe(suite.name, () => suite(() => lab));
  }
});
