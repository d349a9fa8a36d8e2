import { expect, test } from 'vitest';
import { decideConfig } from './configs.ts';

const held = { finalizers: ['in-use.crossplane.io'] };
const deleting = { deletionTimestamp: '2027-01-01T00:00:00Z' };

test.each([
  ['closes the session of one that is gone', undefined, false, ['closeSession']],
  ['migrates one that nothing uses', {}, false, ['migrate']],
  ['holds one in use, whatever the migration does', {}, true, ['addFinalizer', 'migrate']],
  ['keeps a deleted one while it is in use', { ...held, ...deleting }, true, []],
  ['lets it go with its last user', { ...held, ...deleting }, false, ['removeFinalizer']],
  ['adds no finalizer to a deleted one', deleting, true, []],
])('%s', (_, metadata, isHeld, steps) => {
  expect(decideConfig({ provider: { migrate() {} }, config: metadata && { metadata }, isHeld })).toEqual(
    steps,
  );
});
