import { expect, test } from 'vitest';
import { hashOf, routeOf } from './route.ts';

test.each([
  ['#/', { page: 'fleet', params: {} }],
  ['#/?q=a+b&state=Stuck', { page: 'fleet', params: { q: 'a b', state: 'Stuck' } }],
  ['#/history?q=db', { page: 'history', params: { q: 'db' } }],
  [
    '#/object/app/shop?namespace=a',
    { page: 'object', params: { type: 'app', name: 'shop', namespace: 'a' } },
  ],
  ['#/object/Role/a%2Fb%3F%23%2B%26', { page: 'object', params: { type: 'Role', name: 'a/b?#+&' } }],
])('%s', (hash, route) => {
  expect(routeOf(hash)).toEqual(route);
  expect(hashOf(route)).toBe(hash);
});

test.each(['', '#', '#/nowhere', '#/object/app', '#/%E0%A4%A'])('"%s" leads to the fleet', (hash) => {
  expect(routeOf(hash).page).toBe('fleet');
});
