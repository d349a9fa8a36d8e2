import { newRollout, rolloutRecord } from '@leafward/model/api';
import { expect, test } from 'vitest';
import { decideResume, decideUndo } from './decide.ts';
import { standingOf } from './standing.ts';

const annotations = { 'leafward.dev/rollout': '1' };
const revision = (number) => ({
  metadata: { name: `r${number}`, annotations },
  spec: { revision: number, edition: number },
});
const rollout = (number, phase, rest = {}) => ({ ...newRollout(`r${number}`, number, 0), phase, ...rest });
const staging = (rollouts, { paused, edition = 3, history = [3, 2, 1] } = {}) => ({
  composition: { metadata: { name: 'db', annotations }, spec: { edition } },
  history: history.map(revision),
  record: rolloutRecord('db', { paused, rollouts }),
});
const halted = (hasLeft) => {
  const composite = { apiVersion: 'example.org/v1', kind: 'XApp', name: 'a' };
  const failures = [{ composite, reason: 'Error', message: 'no', since: '2027-01-01T00:00:00Z', hasLeft }];
  return [rollout(3, 'Halted', { failures })];
};

const undo = (given, to) => () => decideUndo(given, to, 0);
const resume =
  (given, skipFailed = false) =>
  () =>
    decideResume(given, skipFailed, 0);

test.each([
  [
    'undo returns to what worked',
    undo(staging([rollout(3, 'Halted', { from: ['r1'] })])),
    { phase: 'Undone', from: ['r1'] },
  ],
  ['undo needs no stages', undo(staging([])), { phase: 'Undone', from: ['r2'] }],
  ['undo passes over what was undone', undo(staging([rollout(2, 'Undone')])), { number: 3, from: ['r1'] }],
  ['undo goes where it is told', undo(staging([rollout(3, 'Undone')]), 1), { from: ['r1'] }],
  ['resume starts an undone one again', resume(staging([rollout(3, 'Undone')])), { phase: 'Superseded' }],
  [
    'resume of a pause keeps an undo',
    resume(staging([rollout(3, 'Undone')], { paused: true })),
    { phase: 'Undone' },
  ],
  [
    'resume forgets a failure that has left',
    resume(staging(halted(true))),
    { phase: 'Progressing', failures: [] },
  ],
  [
    'resume skips a failure if told to',
    resume(staging(halted()), true),
    { phase: 'Progressing', skipsFailed: true },
  ],
])('%s', (_, decide, want) => {
  expect(decide().store.rollouts[0]).toMatchObject(want);
});

test.each([
  ['add --skip-failed', resume(staging(halted()))],
  ['there is no revision 3 before revision 3', undo(staging([]), 3)],
  ['there is no revision before revision 3', undo(staging([], { history: [3] }))],
  ['the latest edit has no revision yet', undo(staging([], { edition: 4 }))],
])('it is refused with "%s"', (message, decide) => {
  expect(decide).toThrow(message);
});

test.each([
  ['has no revision', staging([rollout(3, 'Complete')], { edition: 4 })],
  ['has no rollout', staging([rollout(2, 'Complete')])],
])('an edit that %s yet is not taken for the one before it', (_, given) => {
  expect(standingOf(given).phase).toBe('Pending');
});
