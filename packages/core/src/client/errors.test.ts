import { expect, test } from 'vitest';
import { ApiError, describeRefusal } from './errors.ts';

const UNKNOWN = 'strict decoding error: unknown field "typ", unknown field "spec.mdoe"';
const MISTYPED = 'json: cannot unmarshal string into Go struct field of type bool';
const quoted = JSON.stringify(JSON.stringify({ data: { password: 'hunter2": \\' } }));

test.each([
  ['ConfigMap', UNKNOWN, UNKNOWN],
  ['ConfigMap', MISTYPED, MISTYPED],
  ['Secret', UNKNOWN, UNKNOWN],
  ['Secret', 'cannot parse "hunter2"', 'the API server refused it with code 422, for patch'],
])('a patch of a %s that fails with %s is told without the object', (kind, cause, want) => {
  const error = new ApiError(422, {
    message: ` "" is invalid: patch: Invalid value: ${quoted}: ${cause}`,
    details: { causes: [{ field: 'patch' }] },
  });
  expect(describeRefusal(error, { apiVersion: 'v1', kind })).toBe(want);
});
