import { expect, test } from 'vitest';
import { filterFleet } from './filter.ts';

const member = (name, kind, namespace, state, message?) => ({
  key: name,
  object: { apiVersion: 'example.org/v1', kind, namespace, name },
  namespace,
  state,
  message,
});
const fleet = {
  members: [
    member('blog', 'App', 'web', 'Ready'),
    member('orders', 'Database', 'sales', 'Failing', 'Connection refused (10.0.0.1)'),
    member('shop', 'App', 'sales', 'Stuck'),
  ],
  causes: [{ id: 'down', members: ['orders'] }],
};

test.each([
  ['the gravest come first', {}, ['shop', 'orders', 'blog']],
  ['by state', { state: 'Ready' }, ['blog']],
  ['by namespace and kind', { namespace: 'sales', kind: 'App' }, ['shop']],
  ['by cause', { cause: 'down' }, ['orders']],
  ['a cause that has ended affects none', { cause: 'over' }, []],
  ['words in any order and case', { q: 'REFUSED  sales' }, ['orders']],
  ['a name as kubectl shows it', { q: 'sales/sh' }, ['shop']],
  ['a search is no pattern', { q: '(10.' }, ['orders']],
])('%s', (_, params, keys) => {
  expect(filterFleet(fleet, params).map(({ key }) => key)).toEqual(keys);
});
