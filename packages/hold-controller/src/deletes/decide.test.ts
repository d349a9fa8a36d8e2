import { expect, test } from 'vitest';
import { decideCascade, decideReplay, decideStall } from './decide.ts';

const thing = (metadata = {}) => ({
  apiVersion: 'example.org/v1',
  kind: 'Thing',
  metadata: { name: 'db', uid: 'db', ownerReferences: [{ uid: 'owner' }], ...metadata },
});
const marked = (cause, uid = 'db') =>
  thing({
    labels: { 'leafward.dev/held': uid },
    annotations: { [`leafward.dev/${cause}-because`]: 'a reason' },
  });
const DELETING = { deletionTimestamp: '2025-01-01T00:00:00Z' };
const owned = thing({ labels: { 'leafward.dev/owned': 'owner' } });

test.each([
  { rule: 'deletes what is doomed', step: 'delete' },
  { rule: 'keeps what is not', isDoomed: false, step: 'keep' },
  { rule: 'keeps what is about to be held', isHoldOnTheWay: true, step: 'keep' },
  { rule: 'keeps what is in use', object: marked('in-use'), step: 'keep' },
  { rule: 'keeps what is protected', object: marked('protected'), step: 'keep' },
  { rule: "ignores a copy of another's marks", object: marked('in-use', 'other'), step: 'delete' },
  { rule: 'leaves a composed resource to its composite', object: owned, step: 'keep' },
  { rule: 'does not delete twice', object: thing(DELETING), step: 'keep' },
])('a cascade $rule', ({ step, ...observed }) => {
  expect(decideCascade({ object: thing(), isDoomed: true, isHoldOnTheWay: false, ...observed })).toBe(step);
});

const gone = { uid: 'owner', canBeLookedUp: true };
const live = (metadata = {}) => ({ ...gone, live: thing({ uid: 'owner', ...metadata }) });

test.each([
  { rule: 'deletes what has lost its owner', step: 'delete' },
  { rule: 'deletes what names an owner that was replaced', owners: [live({ uid: 'new' })], step: 'delete' },
  {
    rule: 'deletes for an owner that waits in the foreground',
    owners: [live({ ...DELETING, finalizers: ['foregroundDeletion'] })],
    step: 'delete',
  },
  { rule: 'deletes in a terminating namespace', owners: [], isInTerminatingNamespace: true, step: 'delete' },
  { rule: 'waits for an owner that goes in the background', owners: [live(DELETING)], step: 'keep' },
  { rule: 'keeps what has one owner left', owners: [gone, live()], step: 'keep' },
  { rule: 'keeps what names an unknown kind', owners: [{ ...gone, canBeLookedUp: false }], step: 'keep' },
  { rule: 'keeps what never had an owner', object: thing({ ownerReferences: [] }), owners: [], step: 'keep' },
  { rule: 'keeps what is in use again', object: marked('in-use'), step: 'keep' },
  { rule: 'keeps what is protected', object: marked('protected'), step: 'keep' },
  { rule: 'keeps what is needed', object: marked('needed'), isInTerminatingNamespace: true, step: 'keep' },
  { rule: 'leaves a composed resource to its composite', object: owned, step: 'keep' },
  { rule: 'does not delete twice', object: thing(DELETING), step: 'keep' },
])('a replay $rule', ({ step, ...observed }) => {
  expect(
    decideReplay({ object: thing(), isInTerminatingNamespace: false, owners: [gone], ...observed }),
  ).toBe(step);
});

test.each([
  { rule: 'is emptied if something in it is in use', step: 'empty' },
  {
    rule: 'is not emptied for other holds',
    suspects: [marked('protected'), marked('needed')],
    step: 'leave',
  },
  { rule: 'is handed to the cascade once', isStalled: true, step: 'leave' },
  { rule: 'stays stalled when the hold ends', isStalled: true, suspects: [thing()], step: 'leave' },
  { rule: 'is never emptied unless it is terminating', isTerminating: false, step: 'forget' },
  {
    rule: 'is forgotten once it is gone',
    isTerminating: false,
    isStalled: true,
    suspects: [],
    step: 'forget',
  },
])('a namespace $rule', ({ step, ...observed }) => {
  const suspects = [thing(), marked('in-use')];
  expect(decideStall({ isTerminating: true, isStalled: false, suspects, ...observed })).toBe(step);
});
