import { expect, test } from 'vitest';
import {
  activeSince,
  edit,
  HEALTHY,
  installedOf,
  NOW,
  packageOf,
  revisionOf,
  saying,
} from '../packages.fixture.ts';
import { stateOf } from '../state/revision.ts';
import { decide, type Observed } from './decide.ts';

const pkg = packageOf('Provider', 'cloud:v2');
const manual = edit(pkg, { spec: { revisionActivationPolicy: 'Manual' } });
const content = { kind: 'Provider', dependencies: [], objects: [], leftOut: [] } as const;
const pulled = { digest: 'sha256:v2', content };
const ACTIVE = { spec: { desiredState: 'Active' } };
const CHECKED = saying({ Checked: 'True' });
const failure = { message: 'no', generation: 1 };

const old = revisionOf(pkg, 'v1', 1, activeSince(60), HEALTHY);
const retired = revisionOf(pkg, 'v1', 1, {});
const candidate = revisionOf(pkg, 'v2', 2, {});
const onTrial = (minutes: number) =>
  revisionOf(pkg, 'v2', 2, { ...activeSince(minutes), fallback: 'cloud-v1' });

/** Each step as what it leaves of its object. */
function stepsFor(given: Partial<Observed>): string[] {
  const { steps } = decide({ ...installedOf(pkg), locked: [], now: NOW, startedAt: 0, ...given });
  return steps.map((step) => {
    if (step.do === 'delete') return `delete ${step.object.metadata.name}`;
    const object = step.do === 'create' ? step.manifest : edit(step.object, step.patch);
    if (object.kind === 'Provider') return 'finalizer';
    const { fallback, isProven, failure } = stateOf(object);
    const notes = [fallback && `else ${fallback}`, isProven && 'proven', failure && 'failed'];
    return [step.do, object.metadata.name, `#${object.spec.revision}`, object.spec.desiredState, ...notes]
      .filter(Boolean)
      .join(' ');
  });
}

const cases: [string, Partial<Observed>, string[]][] = [
  [
    'stores the finalizer before the first revision, which is active at once',
    { pkg: edit(pkg, { metadata: { finalizers: null } }), pulled },
    ['finalizer', 'create cloud-v2 #1 Active'],
  ],
  [
    'leaves the first revision inactive under Manual',
    { pkg: manual, pulled },
    ['create cloud-v2 #1 Inactive'],
  ],
  ['stops nothing for a new revision', { revisions: [old], pulled }, ['create cloud-v2 #2 Inactive']],
  ['stops nothing while the pull fails', { revisions: [old] }, []],
  ['waits for the check', { revisions: [old, candidate] }, []],
  [
    'keeps the old one if the check fails',
    { revisions: [old, edit(candidate, saying({ Checked: 'False' }))] },
    [],
  ],
  [
    'trusts no check of an earlier spec',
    { revisions: [old, edit(candidate, saying({ Checked: 'True' }, 0))] },
    [],
  ],
  [
    'switches once it is checked, and records the way back first',
    { revisions: [old, edit(candidate, CHECKED)] },
    ['patch cloud-v2 #2 Active else cloud-v1', 'patch cloud-v1 #1 Inactive'],
  ],
  [
    'has no way back to one that never was healthy',
    { revisions: [revisionOf(pkg, 'v1', 1, activeSince(60)), edit(candidate, CHECKED)] },
    ['patch cloud-v2 #2 Active', 'patch cloud-v1 #1 Inactive'],
  ],
  ['finishes a switch that was cut short', { revisions: [old, onTrial(0)] }, ['patch cloud-v1 #1 Inactive']],
  ['does not switch by itself under Manual', { pkg: manual, revisions: [old, edit(candidate, CHECKED)] }, []],
  [
    'checks one that was activated by hand before it switches',
    { pkg: manual, revisions: [old, edit(candidate, ACTIVE)] },
    [],
  ],
  ['gives the new one its time', { revisions: [retired, onTrial(4)] }, []],
  [
    'does not count the time for which Leafward was down',
    { revisions: [retired, onTrial(60)], startedAt: NOW - 1_000 },
    [],
  ],
  [
    'forgets the way back once it is healthy',
    { revisions: [retired, edit(onTrial(60), HEALTHY)] },
    ['patch cloud-v2 #2 Active'],
  ],
  [
    'goes back when the time is up',
    { revisions: [retired, onTrial(6)] },
    ['patch cloud-v2 #2 Inactive else cloud-v1 failed', 'patch cloud-v1 #1 Active proven'],
  ],
  [
    'finishes a way back that was cut short',
    { revisions: [retired, revisionOf(pkg, 'v2', 2, { fallback: 'cloud-v1', failure })] },
    ['patch cloud-v1 #1 Active proven'],
  ],
  [
    'does not try a failed one again',
    { revisions: [old, revisionOf(pkg, 'v2', 2, { failure }, CHECKED)] },
    [],
  ],
  [
    'tries it again after an edit',
    {
      pkg: edit(pkg, { metadata: { generation: 2 } }),
      revisions: [old, revisionOf(pkg, 'v2', 2, { failure }, CHECKED)],
    },
    ['patch cloud-v2 #2 Active else cloud-v1', 'patch cloud-v1 #1 Inactive'],
  ],
  [
    'goes back at once, with no check, if the user does during the trial',
    { pkg: packageOf('Provider', 'cloud:v1'), revisions: [retired, onTrial(1)] },
    ['patch cloud-v1 #3 Active proven', 'patch cloud-v2 #2 Inactive else cloud-v1'],
  ],
  [
    'deletes the oldest beyond the limit',
    { revisions: [revisionOf(pkg, 'v0', 0, {}), retired, revisionOf(pkg, 'v2', 2, activeSince(9), HEALTHY)] },
    ['delete cloud-v0'],
  ],
  [
    'never deletes the way back',
    { revisions: [revisionOf(pkg, 'v1', 0, {}), revisionOf(pkg, 'v1.5', 1, {}), onTrial(1)] },
    ['delete cloud-v1.5'],
  ],
];

test.each(cases)('%s', (_, given, steps) => {
  expect(stepsFor(given)).toEqual(steps);
});

test('names the package that has taken the name of its revision', () => {
  const namesake = revisionOf(packageOf('Provider', 'other:v2'), 'v2', 1, {});
  expect(decide({ ...installedOf(pkg), pulled, namesake, locked: [], now: NOW, startedAt: 0 })).toMatchObject(
    {
      steps: [],
      problem: expect.stringContaining('ProviderRevision other-v2, which belongs to Provider other'),
    },
  );
});
