import { newRollout, rolloutRecord } from '@leafward/model/api';
import { expect, test } from 'vitest';
import { MAX_ADMITTED } from './advance.ts';
import { decide } from './decide.ts';

const START = Date.parse('2027-01-01T00:00:00Z');
const at = (seconds) => new Date(START + seconds * 1000).toISOString().replace('.000', '');
const STAGED = { 'leafward.dev/rollout': '1,50%' };

const unready = (reason, since) => ({
  status: { blockers: [{ kind: 'Thing', name: 'db', reason, message: 'no', since: at(since) }] },
});
const annotated = (annotations) => ({ metadata: { annotations } });

/** `fleet` has the revision of each composite. They are named a, b, c and so on, and `like` changes some. */
function after({ fleet, seconds = 0, like = {}, rollout, paused, annotations = STAGED, oldTier = 'old' }) {
  const revision = (number, tier) => ({
    metadata: { name: `r${number}`, annotations },
    spec: { revision: number, tier },
  });
  const history = [revision(2, 'new'), revision(1, oldTier)];
  const members = [...fleet].map((number, i) => {
    const name = i < 26 ? String.fromCharCode(97 + i) : `z${i}`;
    const composite = {
      apiVersion: 'example.org/v1',
      kind: 'XApp',
      status: { conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: at(-100) }] },
      ...like[name],
      metadata: { name, ...like[name]?.metadata },
    };
    return { composite, matching: history, currentName: `r${number}` };
  });
  const first = { stages: ['1', '50%', '100%'], stage: 1, size: 1, moved: 1, total: 4, from: ['r1'] };
  const rollouts = rollout ? [{ ...newRollout('r2', 2, START), ...first, ...rollout }] : [];
  const { store } = decide({
    composition: { metadata: { name: 'db', annotations }, spec: { tier: 'new' } },
    history,
    record: rolloutRecord('db', { paused, rollouts }),
    members,
    treeOf: (object) => ({ object, children: [] }),
    mayAnnotate: true,
    now: START + seconds * 1000,
  });
  return (store?.rollouts ?? rollouts)[0];
}

const HEALTHY = { healthySince: at(0) };
const failure = { composite: { apiVersion: 'example.org/v1', kind: 'XApp', name: 'a' } };
const HALTED = { phase: 'Halted', failures: [{ ...failure, reason: 'Error', message: 'no', since: at(1) }] };
const WAITS = { phase: 'Progressing', stage: 1, admitted: [] };

test.each([
  { rule: 'begins with its first stage', fleet: '1111', want: { stage: 1, admitted: ['a'], from: ['r1'] } },
  {
    rule: 'is tried first on what is healthy and unprotected',
    fleet: '1111',
    like: { a: unready('NotReady', -50), b: annotated({ 'leafward.dev/protected': 'true' }) },
    want: { admitted: ['c'] },
  },
  {
    rule: 'leaves out what is paused or being deleted',
    fleet: '1111',
    like: { a: annotated({ 'crossplane.io/paused': 'true' }), b: { metadata: { deletionTimestamp: at(0) } } },
    want: { admitted: ['c'], total: 2 },
  },
  { rule: 'has nothing to try in new metadata', fleet: '1111', oldTier: 'new', want: { phase: 'Complete' } },
  {
    rule: 'halts on stages that it cannot read',
    fleet: '1111',
    annotations: { 'leafward.dev/rollout': '10,5' },
    want: { phase: 'Halted', admitted: [], message: expect.stringContaining('5 must be larger') },
  },
  { rule: 'soaks', fleet: '2111', rollout: HEALTHY, seconds: 29, want: WAITS },
  {
    rule: 'goes on after the soak',
    fleet: '2111',
    rollout: HEALTHY,
    seconds: 30,
    want: { stage: 2, admitted: ['b'] },
  },
  { rule: 'admits none in a pause', fleet: '2111', rollout: HEALTHY, seconds: 30, paused: true, want: WAITS },
  {
    rule: 'waits for a status that is behind',
    fleet: '2111',
    rollout: {},
    seconds: 60,
    like: { a: { metadata: { generation: 2 }, status: { observedGeneration: 1 } } },
    want: { ...WAITS, message: expect.stringContaining('has not acted on its latest spec') },
  },
  {
    rule: 'halts at once on an error',
    fleet: '2111',
    rollout: {},
    seconds: 1,
    like: { a: unready('Error', 1) },
    want: { phase: 'Halted', failures: [failure] },
  },
  ...[
    ['ProviderError', 30],
    ['NotReady', 600],
  ].flatMap(([reason, patience]) => {
    const given = { fleet: '2111', rollout: {}, like: { a: unready(reason, 0) } };
    return [
      { rule: `bears with ${reason}`, ...given, seconds: patience - 1, want: WAITS },
      { rule: `halts on ${reason} that lasts`, ...given, seconds: patience, want: { phase: 'Halted' } },
    ];
  }),
  {
    rule: 'is not blamed for an older fault, once it has worked elsewhere',
    fleet: '2211',
    rollout: { ...HEALTHY, stage: 2, size: 2, moved: 2 },
    seconds: 30,
    like: { b: unready('Error', -50) },
    want: { stage: 3, admitted: ['c', 'd'] },
  },
  {
    rule: 'goes on once the failure has passed',
    fleet: '2111',
    rollout: HALTED,
    want: { ...WAITS, failures: [] },
  },
  {
    rule: 'stays halted when the failed composite leaves',
    fleet: '2111',
    rollout: HALTED,
    like: { a: { metadata: { deletionTimestamp: at(2) } } },
    want: { phase: 'Halted', admitted: [], failures: [{ hasLeft: true }] },
  },
  {
    rule: 'ends after its last soak',
    fleet: '2222',
    rollout: { ...HEALTHY, stage: 3, size: 4, moved: 4 },
    seconds: 30,
    want: { phase: 'Complete' },
  },
  {
    rule: 'counts those that an undo has yet to bring back',
    fleet: '2211',
    rollout: { phase: 'Undone' },
    want: { phase: 'Undone', moved: 2 },
  },
])('a rollout $rule', ({ want, ...given }) => {
  expect(after(given)).toMatchObject(want);
});

test('a large stage is admitted in parts, so that a halt can stop the rest', () => {
  const { admitted, size } = after({
    fleet: '1'.repeat(1000),
    annotations: { 'leafward.dev/rollout': '100%' },
  });
  expect([admitted.length, size]).toEqual([MAX_ADMITTED, 1000]);
});
