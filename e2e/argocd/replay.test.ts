import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, unlessMissing } from '@leafward/core';
import { type KubeObject, messageOf } from '@leafward/model';
import { parse } from 'yaml';
import { expect, type Rig, test } from '../rig/index.ts';
import { healthOf } from './health.ts';
import { type App, type Recording, SCENARIOS } from './scenarios.ts';

/** Sends what Argo CD sent. As Argo does, it tries a refused request again, and waits for each outcome. */
function replay(rig: Rig, recording: Recording): App {
  let step = { done: Promise.resolve(), isDone: true, isCancelled: false, refusal: '' };
  rig.defer(() => Object.assign(step, { isCancelled: true }));

  async function play(own: typeof step, { method, path, body }: Recording[number][number]): Promise<void> {
    const contentType = method === 'PATCH' ? 'application/merge-patch+json' : undefined;
    let object: KubeObject | undefined;
    while (!object && !own.isCancelled) {
      try {
        object = (await rig.client.transport.json({ method, path, body, contentType })) as KubeObject;
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        own.refusal = messageOf(error);
        await sleep(300);
      }
    }
    if (!object || object.kind === 'Composition') return;
    if (method !== 'DELETE') {
      await rig.until(object, async (live) => (await healthOf(live)).status === 'Healthy');
      return;
    }
    const read = () => unlessMissing(rig.client.transport.json({ method: 'GET', path }));
    await rig.eventually(async () => (await read()) === undefined);
  }

  async function next(): Promise<void> {
    step.isCancelled = true;
    await step.done;
    const requests = recording.shift();
    if (!requests) throw new Error('the recording is out of date; run the interop tests with --update');
    const own = { ...step, isDone: false, isCancelled: false, refusal: '' };
    own.done = (async () => {
      for (const request of requests) await play(own, request);
      own.isDone = true;
    })();
    // `settled` reports a failure.
    own.done.catch(() => {});
    step = own;
  }

  return {
    push: next,
    remove: next,
    settled: () => step.done,
    isSettled: async () => step.isDone,
    refusedWith: (text) => rig.eventually(() => expect(step.refusal).toContain(text)),
  };
}

test.for(SCENARIOS)('replayed: $title', async ({ name, run }, { rig }) => {
  const text = readFileSync(new URL(`requests/${name}.yaml`, import.meta.url), 'utf8');
  const recording: Recording = parse(text.replace(/\bID\b/g, rig.id));
  await run(rig, replay(rig, recording));
  expect(recording).toEqual([]);
});
