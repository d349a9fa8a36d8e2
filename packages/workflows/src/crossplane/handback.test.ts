import { ANNOTATION } from '@leafward/model';
import { releasedKindIn } from '@leafward/model/api';
import { expect, test } from 'vitest';
import { instanceLosses } from './handback.ts';

const composite = { apiVersion: 'example.org/v1', kind: 'Store' };
const store = (metadata = {}) => ({ ...composite, metadata: { name: 'orders', ...metadata } });
const releasedAs = (kind, namespace?) => ({
  ...releasedKindIn(namespace),
  metadata: { name: 'orders-1', namespace },
  spec: { composite: { ...composite, kind, name: 'orders' } },
});

test.each([
  { rule: 'a plain composite', instances: [store()], want: [] },
  {
    rule: 'a step',
    instances: [store({ annotations: { [ANNOTATION.steps]: '{}' } })],
    want: [/before-delete resources of Store orders at once/],
  },
  { rule: 'a teardown', instances: [store({ deletionTimestamp: 'now' })], want: [/in no particular order/] },
  {
    rule: 'a grace',
    released: [releasedAs('Store', 'shop')],
    want: [/none of the resources of ReleasedComposite/],
  },
  { rule: 'a cluster-scoped grace', released: [releasedAs('Store')], want: [/of ClusterReleasedComposite/] },
  { rule: "another API's grace", released: [releasedAs('Disk')], want: [] },
])('what a handback would lose of $rule', ({ instances = [], released = [], want }) => {
  expect(instanceLosses([{ composite }], instances, released)).toEqual(
    want.map((it) => expect.stringMatching(it)),
  );
});
