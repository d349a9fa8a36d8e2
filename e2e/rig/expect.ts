import { chai, expect as shared } from 'vitest';

/**
 * Vitest's shared `expect` takes each `rejects` and `resolves` for part of the test that started last, and fails
 * that test with them. Among concurrent tests, one attempt of an `eventually` would so fail a neighbour. This one
 * belongs to no test, so an assertion fails only whoever awaits it. For snapshots, take `expect` from the context.
 */
export const expect: typeof shared = new Proxy(shared, {
  apply(target, self, args) {
    const assertion = Reflect.apply(target, self, args);
    chai.util.flag(assertion, 'vitest-test', undefined);
    return assertion;
  },
});
