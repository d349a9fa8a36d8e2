import { Client } from '@leafward/core';
import { expect, test } from 'vitest';
import { Listings } from './listings.ts';

const THING = { apiVersion: 'example.org/v1', kind: 'Thing', name: 'things' };

test("a large kind is read as it is stored, however far the API server's cache is behind", async () => {
  async function json({ query: { limit = 600, continue: from = 0, resourceVersion } }) {
    const size = resourceVersion === '0' ? 'stale' : 'fresh';
    const all = Array.from({ length: 600 }, (_, i) => ({ metadata: { name: `t${i}` }, spec: { size } }));
    const end = Number(from) + Number(limit);
    const metadata = end < all.length ? { continue: String(end), remainingItemCount: all.length - end } : {};
    return { metadata, items: all.slice(Number(from), end) };
  }
  const discovery = { resolve: async () => THING, findServed: async () => THING };
  const { objects } = await new Listings(new Client({ json }, discovery), []).read(THING);
  expect(objects.map(({ spec }) => spec.size)).toEqual(Array(600).fill('fresh'));
});
