import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { KeyQueue } from './queue.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function recording(work, options = {}) {
  const runs = [];
  const queue = new KeyQueue({
    ...options,
    async reconcile(key, turn) {
      runs.push(key);
      await work(key, turn, runs);
    },
  });
  return { queue, runs };
}

test('a burst during a run earns exactly one more run', async () => {
  const { queue, runs } = recording(() => pause(100));
  queue.add('a');
  await vi.advanceTimersByTimeAsync(50);
  for (let i = 0; i < 5; i++) queue.add('a');
  expect(runs).toEqual(['a']);
  await vi.runAllTimersAsync();
  expect(runs).toEqual(['a', 'a']);
});

test('a long lane does not delay a short one', async () => {
  const { queue, runs } = recording(() => pause(1), { concurrency: 1 });
  for (let i = 0; i < 100; i++) queue.add(`Claim./busy/${i}`);
  queue.add('Claim./quiet/only');
  await vi.runAllTimersAsync();
  expect(runs.indexOf('Claim./quiet/only')).toBe(1);
});

test('urgent keys overtake background ones without starving them', async () => {
  const { queue, runs } = recording(() => pause(1), { concurrency: 1 });
  queue.add('idle', 'background');
  for (let i = 0; i < 30; i++) queue.add(`new-${i}`);
  await vi.runAllTimersAsync();
  expect(runs.indexOf('idle')).toBeGreaterThan(0);
  expect(runs.indexOf('idle')).toBeLessThan(11);
});

test.for([
  ['background', 'abca'],
  ['urgent', 'aabc'],
])('an add during a run keeps its priority: %s', async ([priority, order]) => {
  const work = (key, _turn, runs) =>
    runs.length === 1 && [priority, 'background'].map((it) => queue.add(key, it));
  const { queue, runs } = recording(work, { concurrency: 1 });
  for (const key of 'abc') queue.add(key, 'background');
  await vi.runAllTimersAsync();
  expect(runs.join('')).toBe(order);
});

test('a failing key is retried until it succeeds, and then left alone', async () => {
  const { queue, runs } = recording((_key, _turn, runs) => {
    if (runs.length < 4) throw new Error('not yet');
  });
  queue.add('a');
  await vi.runAllTimersAsync();
  expect(runs).toHaveLength(4);
  expect(vi.getTimerCount()).toBe(0);
});

test('slow work lends its worker to other keys', async () => {
  const { queue, runs } = recording((key, turn) => key === 'slow' && turn.releaseWorkerWhile(pause(60_000)), {
    concurrency: 1,
  });
  queue.add('slow');
  queue.add('quick');
  await vi.advanceTimersByTimeAsync(1000);
  expect(runs).toEqual(['slow', 'quick']);
});

test('progress is due only once it has lasted', async () => {
  const answers = [];
  const { queue } = recording((_key, turn) => answers.push(turn.progressIsDue()));
  queue.add('a');
  await vi.runAllTimersAsync();
  expect(answers).toEqual([false, true]);
});

test('stopping waits for the run under way and starts no other', async () => {
  let finished = false;
  const { queue, runs } = recording(
    async () => {
      await pause(100);
      finished = true;
    },
    { concurrency: 1 },
  );
  queue.add('a');
  queue.add('b');
  await vi.advanceTimersByTimeAsync(10);
  const stopped = queue.stop().then(() => finished);
  await vi.runAllTimersAsync();
  expect(await stopped).toBe(true);
  expect(runs).toEqual(['a']);
});

test('background keys leave the event loop room between them, and still fill every worker', async () => {
  vi.useRealTimers();
  const { queue, runs } = recording(() => new Promise(() => {}));
  for (let i = 0; i < 100; i++) queue.add(`key-${i}`, 'background');
  await new Promise(setImmediate);
  expect(runs).toHaveLength(2);
  await vi.waitFor(() => expect(runs).toHaveLength(16));
});

test('a key that flaps is slowed, loses no wake-up, and is quick again after a rest', async () => {
  let flaps = true;
  const { queue, runs } = recording(async (key) => {
    await pause(1);
    if (flaps) queue.add(key);
  });
  queue.add('a');
  await vi.advanceTimersByTimeAsync(10_000);
  expect(runs.length).toBeGreaterThan(110);
  expect(runs.length).toBeLessThanOrEqual(121);

  flaps = false;
  await vi.advanceTimersByTimeAsync(60_000);
  expect(vi.getTimerCount()).toBe(0);
  runs.length = 0;
  flaps = true;
  queue.add('a');
  await vi.advanceTimersByTimeAsync(400);
  expect(runs.length).toBeGreaterThanOrEqual(100);
});

test('a key that is not to be paced keeps its speed', async () => {
  const { queue, runs } = recording((key) => runs.length < 300 && queue.add(key), {
    skipsRateLimit: () => true,
  });
  queue.add('a');
  await vi.advanceTimersByTimeAsync(1000);
  expect(runs).toHaveLength(300);
});

test('runs that are not paced leave no debt to a namesake', async () => {
  const { queue, runs } = recording((key) => runs.length < 300 && queue.add(key), {
    skipsRateLimit: () => runs.length < 300,
  });
  queue.add('a');
  await vi.advanceTimersByTimeAsync(1000);
  queue.add('a');
  await vi.advanceTimersByTimeAsync(1);
  expect(runs).toHaveLength(301);
});

test('run settles with a run that starts after it, not with the one under way', async () => {
  vi.useRealTimers();
  let runs = 0;
  let awaited: Promise<void> | undefined;
  const queue = new KeyQueue({
    async reconcile(key) {
      if (++runs === 2) throw new Error('the second run');
      awaited ??= expect(queue.run(key)).rejects.toThrow('the second run');
    },
  });
  await queue.run('a');
  await awaited;
  await queue.stop();
  await expect(queue.run('a')).rejects.toThrow('stopped');
});
