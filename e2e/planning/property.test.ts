import { expect, test } from '../rig/index.ts';
import { edits, platformOn } from './generated.ts';
import { expectAsPlanned } from './oracle.ts';

const SEED = Number(process.env.PLAN_SEED ?? 17);
const EDITS = Number(process.env.PLAN_EDITS ?? 12);

test.for(['Pipeline', 'Resources'])(
  'P11: what plan apply says of a generated edit then happens, in %s mode',
  async (flavour, { rig: shared }) => {
    // Any function may read an EnvironmentConfig, so an edit of one reaches other tests' composites too.
    const rig = await shared.privatePlane();
    await rig.controller();
    const { manifests, kinds } = await platformOn(rig, flavour);
    await rig.collectorKnows();
    const start = ['shop', 'blog'].map((name) => ['claim', { name, spec: { size: 'small', replica: true } }]);
    const outcomes = new Set();
    for (const [part, value] of [...start, ...edits(SEED, EDITS)]) {
      const plan = await expectAsPlanned(rig, kinds, manifests[part](value)).catch((cause) => {
        throw new Error(
          `after the edit ${JSON.stringify([part, value])}: ${cause.actual ? JSON.stringify(cause.actual, null, 1) : cause.message}`,
          { cause },
        );
      });
      for (const outcome of Object.keys(plan.summary)) outcomes.add(outcome);
    }
    // Another seed need not come to every outcome.
    if (!process.env.PLAN_SEED)
      expect([...outcomes]).toEqual(expect.arrayContaining(['created', 'changed', 'destroyed']));
  },
);
