import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Feeds } from './feeds.ts';

function open() {
  const feeds = new Feeds();
  onTestFinished(() => feeds.close());
  return async (key, follow) => JSON.parse(String((await feeds.read(key, follow)).body));
}

test('tabs share a feed, and the one unused for longest makes room', async () => {
  const read = open();
  const running = new Map();
  const ask = (key) =>
    read(key, async function* (signal) {
      running.set(key, (running.get(key) ?? 0) + 1);
      yield key;
      await once(signal, 'abort');
      running.delete(key);
    });
  for (let i = 0; i < 40; i++) await Promise.all([ask('fleet'), ask(`object ${i}`)]);
  await vi.waitFor(() => expect(running.size).toBe(16));
  expect([running.get('fleet'), running.get('object 39'), running.get('object 0')]).toEqual([
    1,
    1,
    undefined,
  ]);
});

test('a failure keeps the last document, and ends when the source answers again', async () => {
  const read = open();
  let calls = 0;
  async function* follow() {
    yield ++calls;
    if (calls === 1) throw new Error('lost');
  }
  const becomes = (answer) =>
    vi.waitFor(async () => expect(await read('a', follow)).toEqual(answer), { timeout: 30_000 });
  await becomes({ document: 1, error: 'lost' });
  await becomes({ document: 2 });
});
