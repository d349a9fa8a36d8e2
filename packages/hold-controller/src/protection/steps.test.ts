import { ANNOTATION, LABEL } from '@leafward/model';
import { expect, test } from 'vitest';
import { stepWants } from './steps.ts';

const ref = (name, namespace?) => ({ apiVersion: 'v1', kind: 'Thing', name, namespace });
const claim = {
  apiVersion: 'a.org/v1',
  kind: 'App',
  metadata: { name: 'shop', namespace: 'team' },
  spec: { compositeDeletePolicy: 'Background' },
};

test.each([
  { rule: 'the namespace of a step', step: 'team', want: ['team'] },
  { rule: 'none whose deletion starts the teardown', data: 'team', want: [] },
  { rule: 'one whose deletion would take a resource first', data: 'vault', want: ['vault'] },
  { rule: "the claim's, if a grace puts the teardown off", data: 'team', hasGrace: true, want: ['team'] },
  { rule: "the claim's, once it is released", data: 'team', isReleased: true, want: ['team'] },
  { rule: 'none after a skip', step: 'team', skipped: 'uid', want: [] },
])('a step holds $rule', ({ step, data, hasGrace = false, isReleased, skipped, want }) => {
  const annotations = {
    [ANNOTATION.steps]: JSON.stringify({ steps: [{ name: 'dump', ref: ref('dump', step) }] }),
    [ANNOTATION.stepsSkipped]: skipped,
  };
  const labels = { [LABEL.claimNamespace]: 'team', [LABEL.released]: isReleased && 'true' };
  const composite = {
    apiVersion: 'a.org/v1',
    kind: 'XApp',
    metadata: { name: 'x', uid: 'uid', labels, annotations },
    spec: { resourceRefs: [ref('db', data)] },
  };
  expect(
    stepWants(composite, isReleased ? composite : claim, hasGrace).map(({ target }) => target.name),
  ).toEqual(want);
});
