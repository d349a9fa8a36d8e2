import { setTimeout as sleep } from 'node:timers/promises';
import { isConditionTrue, type KubeObject, type Propagation } from '@leafward/core/objects';
import { WRITE_VERBS } from '@leafward/e2e/rig/audit';
import pMap from 'p-map';
import { APP, CHAIN, claim, XAPP } from './platform.ts';
import { ProcessMeter } from './processes.ts';
import type { Stage } from './stage.ts';
import type { System } from './system.ts';
import { quantile, secondsOf, tally } from './tally.ts';

export const PARTS = ['latency', 'edit', 'idle', 'restart', 'background', 'foreground', 'chain'] as const;

export type Plan = Readonly<{
  claims: number;
  singles: number;
  idleSeconds: number;
  parts: readonly string[];
}>;
export type Figures = Record<string, number>;

/** How many requests a user's tool has under way at once. */
const USER_CONCURRENCY = 8;

const isReady = (object: KubeObject) => isConditionTrue(object, 'Ready');

/** One system's whole lifecycle on its own stage. */
export async function measure(
  stage: Stage,
  system: System,
  plan: Plan,
  report: (name: string, value: number) => void,
) {
  const { things, watches } = stage;
  const wants = (part: (typeof PARTS)[number]) => plan.parts.includes(part);
  await system.install();
  // A collector that has just started knows the new kinds, as one in a long-lived cluster does.
  await stage.plane.restart('collector');
  const [claims, composites] = await Promise.all([watches.synced(APP), watches.synced(XAPP)]);
  const meter = new ProcessMeter();
  let serial = 0;

  const newClaim = (policy: Propagation = 'Background', kind = APP) => {
    const manifest = claim(`app-${serial++}`, kind);
    return { ...manifest, spec: { ...manifest.spec, compositeDeletePolicy: policy } };
  };
  async function createOne() {
    const { metadata } = await system.create(newClaim());
    await tally(claims, 1, (it) => it.metadata.uid === metadata.uid && isReady(it));
  }
  async function createMany(policy: Propagation) {
    const total = claims.size + plan.claims;
    const manifests = Array.from({ length: plan.claims }, () => newClaim(policy));
    await pMap(manifests, (manifest) => system.create(manifest), { concurrency: USER_CONCURRENCY });
    await tally(claims, total, isReady);
  }
  async function removeAll(policy: Propagation) {
    await pMap(claims.list(), (it) => system.remove(it, policy), { concurrency: USER_CONCURRENCY });
    for (const cache of [things, composites, claims]) await tally(cache, 0);
  }
  async function latency(name: string) {
    const samples = [];
    for (let i = 0; i < plan.singles; i++) {
      samples.push(1000 * (await secondsOf(createOne)));
      await sleep(100);
    }
    report(`${name} median`, quantile(samples, 0.5));
    report(`${name} p99`, quantile(samples, 0.99));
  }

  await createOne();
  await stage.settle();
  if (wants('latency')) await latency('alone');
  await removeAll('Background');
  await stage.settle();

  if (plan.claims > 0) {
    report('create', await secondsOf(() => createMany('Background')));
    report('requests', stage.requests().length / plan.claims);
    await stage.settle();
  }
  if (wants('idle')) {
    await sleep(plan.idleSeconds * 1000);
    report('idle', stage.requests().length);
  }
  if (wants('edit')) {
    const edited = () => tally(things, claims.size, ({ spec }) => spec.forProvider.edition === 1);
    report('edit', await secondsOf(() => system.edit(1).then(edited)));
    await stage.settle();
  }
  if (wants('latency')) await latency('among');
  if (wants('restart') && system.halt) {
    await stage.settle();
    meter.sample(system.pids());
    const start = await system.halt();
    stage.requests();
    report('restart', await secondsOf(() => Promise.all([start(), createOne()])));
    const newest = `app-${serial - 1}`;
    const isAboutOld = ({ objectRef }) =>
      /^app-/.test(objectRef?.name) && !`${objectRef.name}-`.startsWith(`${newest}-`);
    report(
      'restart writes',
      (await stage.settle()).filter((it) => WRITE_VERBS.includes(it.verb) && isAboutOld(it)).length,
    );
  }
  if (wants('background') || wants('foreground')) {
    const seconds = await secondsOf(() => removeAll('Background'));
    if (wants('background')) report('background', seconds);
  }
  if (wants('foreground')) {
    await createMany('Foreground');
    await stage.settle();
    report('foreground', await secondsOf(() => removeAll('Foreground')));
  }
  meter.sample(system.pids());
  if (system.halt) {
    report('cpu', meter.cpuSeconds);
    report('memory', meter.peakMegabytes);
  }

  if (wants('chain') && system.halt) {
    const chain = await system.create(newClaim('Background', CHAIN));
    await tally(await watches.synced(CHAIN), 1, isReady);
    await stage.settle();
    const gone = () => tally(things, 0, ({ metadata }) => metadata.labels?.link);
    report('chain', await secondsOf(() => system.remove(chain, 'Background').then(gone)));
  }
}
