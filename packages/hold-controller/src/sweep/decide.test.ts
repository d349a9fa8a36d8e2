import { expect, test } from 'vitest';
import { decideSweep } from './decide.ts';

const MINUTE = 60_000;
const type = { apiVersion: 'example.org/v1', kind: 'Disk' };
const disk = {
  ...type,
  metadata: { name: 'disk', uid: 'disk', creationTimestamp: new Date(10 * MINUTE).toISOString() },
};
const namesake = (name) => ({ metadata: { name: 'x' }, spec: { resourceRefs: [{ ...type, name }] } });

test.each([
  {
    rule: 'takes what was there when its owner was seen to go',
    given: { ownerLeftAt: 15 * MINUTE },
    doomed: ['disk'],
  },
  { rule: 'takes what a composite made in this cluster', wasComposedHere: true, doomed: ['disk'] },
  {
    rule: 'leaves for an hour what came after its owner went',
    given: { ownerLeftAt: 5 * MINUTE },
    waitsMinutes: 50,
  },
  { rule: 'leaves for an hour what may be from a backup', waitsMinutes: 50 },
  { rule: 'counts that hour from its own start', given: { startedAt: 20 * MINUTE }, waitsMinutes: 60 },
  { rule: 'takes it after the hour', given: { now: 70 * MINUTE }, doomed: ['disk'] },
  {
    rule: 'leaves what a namesake is about to adopt',
    wasComposedHere: true,
    given: { namesake: namesake('disk') },
  },
  {
    rule: 'takes what a namesake does not list',
    wasComposedHere: true,
    given: { namesake: namesake('other') },
    doomed: ['disk'],
  },
])('the sweep $rule', ({ given, wasComposedHere = false, doomed = [], waitsMinutes }) => {
  const plan = decideSweep({
    orphans: [{ object: disk, wasComposedHere }],
    startedAt: 0,
    now: 20 * MINUTE,
    ...given,
  });
  expect([[...plan.doomed], plan.requeueAfterMs]).toEqual([doomed, waitsMinutes && waitsMinutes * MINUTE]);
});
