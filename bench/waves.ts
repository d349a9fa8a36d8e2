/**
 * The gap between one wave's end and the next one's start, in API round trips, and the requests that `why` and
 * `plan delete` send for a large tree.
 *
 *     pnpm build && pnpm tsx bench/waves.ts [--waves 30] [--objects 500]
 */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { listWatch } from '@leafward/core';
import { startPlane } from '@leafward/e2e/rig/plane';
import { Rig } from '@leafward/e2e/rig/rig';
import { isDeleting, refOf } from '@leafward/model';
import { planDelete } from '@leafward/teardown';
import { usageOf } from '../e2e/teardown/platform.ts';
import { requestsToSurvey } from '../e2e/teardown/requests.ts';

const { values } = parseArgs({
  options: { waves: { type: 'string', default: '30' }, objects: { type: 'string', default: '500' } },
});
const FINALIZER = 'example.org/provider';
const KINDS = 5;

const times = (count, make) => Array.from({ length: Number(count) }, (_, i) => make(i));
const quantile = (samples, q) => samples.toSorted((a, b) => a - b)[Math.floor(q * (samples.length - 1))];
const alwaysReady = (base) => ({ base, readinessChecks: [{ type: 'None' }] });

/** One write, from sending it to reading the answer. */
async function roundTripMs(rig, kind) {
  let probe = await rig.apply({ ...kind, metadata: { name: 'probe' } });
  const samples = [];
  for (let i = 0; i < 100; i++) {
    const started = performance.now();
    probe = await rig.client.mergePatch(probe, { spec: { i } });
    samples.push(performance.now() - started);
  }
  return quantile(samples, 0.5);
}

/** Tears down a chain, playing its provider. A gap runs from seeing one link gone to seeing the next deleted. */
async function gapsMs(rig, source, declare) {
  const kind = await rig.crd(`${source}Link`);
  const links = times(values.waves, (i) => ({
    ...kind,
    metadata: { name: `n${i}`, finalizers: [FINALIZER] },
  }));
  const extras = links.slice(1).flatMap((next, i) => declare(links[i], next) ?? []);
  const resources = Object.fromEntries(
    [...links.map(alwaysReady), ...extras].map((it) => [(it.base ?? it).metadata.name, it]),
  );
  const api = await rig.api({ kind: source, claim: false, resources });
  const { composite } = await rig.provision(api.composite('chain'));

  const gaps = [];
  let lastGone;
  const watch = listWatch(rig.client, kind).subscribe(({ type, object }) => {
    if (type === 'DELETED') lastGone = performance.now();
    if (type !== 'MODIFIED' || !isDeleting(object)) return;
    if (lastGone) gaps.push(performance.now() - lastGone);
    lastGone = undefined;
    // Long enough for the controller to be idle when the link goes, as it is behind a real provider.
    setTimeout(() => rig.removeFinalizer(object, FINALIZER).catch(() => {}), 200);
  });
  const roundTrip = await roundTripMs(rig, kind);
  await rig.delete(composite);
  await rig.gone(composite);
  watch.unsubscribe();
  const inRoundTrips = (q) => (quantile(gaps, q) / roundTrip).toFixed(1);
  console.log(
    `${source}: ${gaps.length} gaps of ${inRoundTrips(0.5)} round trips at the median, ${inRoundTrips(0.9)} at p90 and ${inRoundTrips(1)} at most (one is ${roundTrip.toFixed(1)} ms)`,
  );
}

async function surveyRequests(rig, count) {
  const kinds = await Promise.all(times(KINDS, (i) => rig.crd(`Part${i}`)));
  const resources = Object.fromEntries(times(count, (i) => [`r${i}`, alwaysReady(kinds[i % KINDS])]));
  const api = await rig.api({ kind: `Tree${count}`, resources });
  const claim = await rig.ready(await rig.apply(api.claim('tree')));
  const { requests, snapshot, object } = await requestsToSurvey(rig.kubeconfig, refOf(claim));
  const planned = planDelete(snapshot, object, false).waves.flat().length;
  console.log(
    `why, plan delete: ${requests} requests for a plan of ${planned} objects, composed of ${KINDS} kinds`,
  );
}

const dir = await mkdtemp(join(tmpdir(), 'leafward-bench-'));
const plane = await startPlane(dir);
try {
  const rig = await Rig.open(plane.state);
  rig.plane = plane;
  await rig.controller();
  await gapsMs(rig, 'Inferred', (link, next) => {
    link.spec = { forProvider: { linkRef: { name: next.metadata.name } } };
  });
  await gapsMs(rig, 'Usage', (link, next) => usageOf(`uses-${next.metadata.name}`, next, link));
  for (const count of new Set([50, Number(values.objects)])) await surveyRequests(rig, count);
  await rig.close();
} finally {
  await plane.close('SIGKILL');
  await rm(dir, { recursive: true, force: true });
}
