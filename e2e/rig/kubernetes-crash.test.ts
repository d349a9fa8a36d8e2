import { expect, test } from 'vitest';
import { diedOfOpenApiRace } from './kubernetes-crash.ts';

const NIL = 'runtime error: invalid memory address or nil pointer dereference';
const INDEX = 'k8s.io/kube-openapi/pkg/cached.(*Atomic[...]).Get(0x11b65?)';
const panic = (message, frame) =>
  `panic: ${message}\n[signal SIGSEGV: segmentation violation code=0x1]\n\ngoroutine 7 [running]:\n${frame}\n`;

test.each([
  ['the race', `I0104 Adding GroupVersion example.org v1\n${panic(NIL, INDEX)}`, true],
  ['the same fault in other code', panic(NIL, 'k8s.io/apiserver/pkg/storage.(*Cacher).Get(0x0)'), false],
  ['another fault in the same code', panic('invalid number of results', INDEX), false],
  ['a panic that the server outlived', `E0104 Observed a ${panic(NIL, INDEX)}`, false],
  ['a kill, which leaves no words', 'I0104 Adding GroupVersion example.org v1\n', false],
])('%s', (_, log, want) => {
  expect(diedOfOpenApiRace(log)).toBe(want);
});
