import { expect, test } from 'vitest';
import { needWants } from './decide.ts';

const object = (apiVersion, kind) => ({ apiVersion, kind, metadata: { name: 'a', uid: kind } });
const secret = { apiVersion: 'v1', kind: 'Secret', namespace: 'team', name: 'token' };
const own = object('vault.leafward.dev/v1alpha1', 'KVSecret');
const bucket = object('s3.example.org/v1', 'Bucket');
const config = object('example.org/v1', 'ProviderConfig');

test.each([
  ["Leafward's own resource refuses everyone", own, undefined, 'inUse', /^KVSecret a needs it/],
  ['its ProviderConfig is named as the cause', own, config, 'inUse', /^ProviderConfig a needs it/],
  [
    "another provider's refuses only the collectors",
    bucket,
    undefined,
    'needed',
    /^Bucket a .* without it\./,
  ],
  ['the way through its ProviderConfig is named', bucket, config, 'needed', /by way of ProviderConfig a/],
])('%s', (_, resource, through, mark, cause) => {
  expect(needWants(resource, [{ target: secret, config: through }])).toMatchObject([
    { target: secret, mark, cause: expect.stringMatching(cause) },
  ]);
});
