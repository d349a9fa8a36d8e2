import { setTimeout as sleep } from 'node:timers/promises';
import { Subject } from 'rxjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Client } from '../client/client.ts';
import { StaleError } from '../client/errors.ts';
import { Transport } from '../client/transport.ts';
import { startController } from './controller.ts';
import { Runtime } from './runtime.ts';
import { triggerKeys } from './triggers.ts';

const objectNamed = (name) => ({ kind: 'App', metadata: { name }, status: { phase: 'old' } });

function start(spec, keysOf = (key) => [key]) {
  const errors = [];
  const written = [];
  const log = { log() {}, warn() {}, error: (message) => errors.push(message) };
  const runtime = new Runtime(new Client(new Transport({ server: 'http://127.0.0.1' })), log);
  runtime.writer.status = async (object, { phase }) => void written.push(`${object.metadata.name}: ${phase}`);
  onTestFinished(() => runtime.stop());
  const keys$ = new Subject();
  startController(runtime, {
    name: 'test',
    triggers: [keys$.pipe(triggerKeys(keysOf))],
    observe: objectNamed,
    decide: () => 'new',
    act: async (plan) => plan,
    status: (phase, object) => ({ object, status: { phase } }),
    failureStatus: (phase, key) => ({ object: objectNamed(key), status: { phase } }),
    ...spec,
  });
  return { keys$, errors, written };
}

/** Throws on the first call only. */
const failOnce = (error, then) =>
  vi.fn(then).mockImplementationOnce(() => {
    throw error;
  });

test.each([
  ['a result is written once', {}, ['a: new']],
  [
    'a failed read is shown, and tried again',
    { observe: failOnce(new Error('no'), objectNamed) },
    ['a: no', 'a: new'],
  ],
  ['so is a failed decision', { decide: failOnce(new Error('no'), () => 'new') }, ['a: no', 'a: new']],
  [
    'a stale write is tried again in silence',
    { act: failOnce(new StaleError('no'), async () => 'new') },
    ['a: new'],
  ],
])('%s', async (_, spec, want) => {
  const { keys$, written } = start(spec);
  keys$.next('a');
  await vi.waitFor(() => expect(written).toEqual(want));
});

test('an unchanged status is not written', async () => {
  const { keys$, written } = start({ decide: ({ metadata }) => (metadata.name === 'a' ? 'old' : 'new') });
  keys$.next('a');
  keys$.next('b');
  await vi.waitFor(() => expect(written).toEqual(['b: new']));
});

test('a change that breaks a trigger is logged, and later ones still arrive', async () => {
  const { keys$, written, errors } = start(
    {},
    failOnce(new Error('odd object'), (key) => [key]),
  );
  keys$.next('a');
  keys$.next('b');
  await vi.waitFor(() => expect(written).toEqual(['b: new']));
  expect(errors).toEqual(['internal error: odd object']);
});

test('an overdue run says so, and acts on nothing that it read before', async () => {
  const stalled = new Subject();
  const observe = vi.fn(objectNamed);
  observe.mockImplementationOnce(() => new Promise((resolve) => stalled.subscribe(resolve)));
  const act = vi.fn(async (_, { metadata }) => metadata.name);
  const { keys$, written } = start({ observe, act, deadlineMs: 200 });
  keys$.next('a');
  await vi.waitFor(() => expect(written[0]).toMatch(/took longer than 0.2 s/), 5_000);
  stalled.next(objectNamed('stale'));
  await vi.waitFor(() => expect(written.at(-1)).toBe('a: a'), 5_000);
  expect(act.mock.calls.map(([, object]) => object.metadata.name)).not.toContain('stale');
});

test('runs that released their worker go on within the bound', async () => {
  const slow = sleep(1_000);
  let atWork = 0;
  let most = 0;
  const { keys$, written } = start({
    concurrency: 2,
    async act(plan, _, attempt) {
      await attempt.releaseWorkerWhile(slow);
      most = Math.max(most, ++atWork);
      await sleep(5);
      atWork--;
      return plan;
    },
  });
  for (const key of 'abcdefgh') keys$.next(key);
  await vi.waitFor(() => expect(written).toHaveLength(8), 10_000);
  expect(most).toBeLessThanOrEqual(2);
});
