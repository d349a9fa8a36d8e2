import { SECRET } from '@leafward/model';
import { CLUSTER_ROLE_BINDING, DEPLOYMENT, SERVICE, SERVICE_ACCOUNT } from '@leafward/model/api';
import { expect, test } from 'vitest';
import { objectOf } from '../packages.fixture.ts';
import { inBatches, type Step } from './plan.ts';

const [service, secret, account, pod, binding] = [
  SERVICE,
  SECRET,
  SERVICE_ACCOUNT,
  DEPLOYMENT,
  CLUSTER_ROLE_BINDING,
].map(({ apiVersion, kind }) => objectOf(apiVersion, kind, 'cloud'));
const make = (manifest): Step => ({ do: 'create', manifest });

test.each<[string, Step[], number[]]>([
  [
    'a first pod starts after all that it needs',
    [service, secret, account, pod, binding].map(make),
    [3, 1, 1],
  ],
  [
    'what is there is changed alone',
    [make(service), { do: 'merge', manifest: secret, live: secret }, make(account)],
    [1, 1, 1],
  ],
  ['an old pod is stopped alone', [make(account), { do: 'delete', object: pod }, make(pod)], [1, 1, 1]],
])('%s', (_, steps, sizes) => {
  expect(inBatches(steps).flat()).toEqual(steps);
  expect(inBatches(steps).map((batch) => batch.length)).toEqual(sizes);
});
