import { expect, test } from 'vitest';
import { filesToRetry } from './kubernetes-crash.ts';

const NIL = 'runtime error: invalid memory address or nil pointer dereference';
const INDEX = 'k8s.io/kube-openapi/pkg/cached.(*Atomic[...]).Get(0x11b65?)';
const panic = (message, frame) =>
  `panic: ${message}\n[signal SIGSEGV: segmentation violation code=0x1]\n\ngoroutine 7 [running]:\n${frame}\n`;

const RACE = {
  apiserverLog: `I0104 Adding GroupVersion example.org v1\n${panic(NIL, INDEX)}`,
  diedAt: 100,
  files: ['done', 'running', 'waiting'],
  passed: ['done'],
  failedAt: [],
  hasUnhandledErrors: false,
};

test.each([
  ['the race', {}],
  ['a failure that follows it', { failedAt: [101] }],
])('what has not passed is retried after %s', (_, crash) => {
  expect(filesToRetry({ ...RACE, ...crash })).toEqual(['running', 'waiting']);
});

test.each([
  ['an earlier failure', { failedAt: [99, 101] }],
  ['an unhandled error', { hasUnhandledErrors: true }],
  [
    'the same fault in other code',
    { apiserverLog: panic(NIL, 'k8s.io/apiserver/pkg/storage.(*Cacher).Get(0x0)') },
  ],
  ['another fault in the same code', { apiserverLog: panic('invalid number of results', INDEX) }],
  ['a panic that the server outlived', { apiserverLog: `E0104 Observed a ${panic(NIL, INDEX)}` }],
  ['a kill, which leaves no words', { apiserverLog: 'I0104 Adding GroupVersion example.org v1\n' }],
])('nothing is retried after %s', (_, crash) => {
  expect(filesToRetry({ ...RACE, ...crash })).toBeUndefined();
});
