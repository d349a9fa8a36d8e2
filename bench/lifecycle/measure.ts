import { setTimeout as sleep } from 'node:timers/promises';
import { COMPONENTS } from '@leafward/cli/local';
import type { Propagation } from '@leafward/core/objects';
import { WRITE_VERBS } from '@leafward/e2e/rig/audit';
import { multiply } from './crowd.ts';
import { APP, CHAIN, claim, RESOURCES_PER_CLAIM, XAPP } from './platform.ts';
import { cpuSince, ProcessMeter, untilIdle } from './processes.ts';
import type { Stage } from './stage.ts';
import type { System } from './system.ts';
import { asUser, isReady, quantile, secondsOf, tally } from './tally.ts';

export const PARTS = [
  'latency',
  'chain',
  'create',
  'idle',
  'edit',
  'background',
  'foreground',
  'crowd',
] as const;

export type Plan = Readonly<{
  claims: number;
  /** How many idle claims there are for the last measures. */
  crowd: number;
  singles: number;
  idleSeconds: number;
  parts: readonly string[];
}>;

/** One teardown of a chain is too short to tell much. */
const CHAINS = 3;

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
    const created = await system.create(newClaim());
    await tally(claims, 1, (it) => it.metadata.uid === created.metadata.uid && isReady(it));
    return created;
  }
  async function createMany(count: number, policy: Propagation) {
    const manifests = Array.from({ length: count - claims.size }, () => newClaim(policy));
    await asUser(manifests, (manifest) => system.create(manifest));
    await tally(claims, count, isReady);
  }
  async function removeAll(policy: Propagation) {
    await asUser(claims.list(), (it) => system.remove(it, policy));
    for (const cache of [things, composites, claims]) await tally(cache, 0);
  }
  async function latency(name: string) {
    const started = [];
    for (let i = 0; i < plan.singles; i++) {
      started.push(secondsOf(createOne));
      // Users do not wait for each other, and a saturated controller would make this last for hours.
      await Promise.race([started[i], sleep(1000)]);
      await sleep(100);
    }
    const samples = await Promise.all(started);
    report(`${name} median`, 1000 * quantile(samples, 0.5));
    report(`${name} p99`, 1000 * quantile(samples, 0.99));
  }
  async function chain() {
    const created = await system.create(newClaim('Background', CHAIN));
    await tally(await watches.synced(CHAIN), 1, isReady);
    await stage.settle();
    return secondsOf(() => system.remove(created, 'Background').then(() => tally(things, 0)));
  }
  async function crowd() {
    const original = await createOne();
    await stage.settle();
    const start = await system.halt();
    const copies = await multiply(stage.plane.state, original, plan.crowd - claims.size);
    await tally(claims, plan.crowd, isReady);
    await tally(things, plan.crowd * RESOURCES_PER_CLAIM, isReady);
    await untilIdle(COMPONENTS.map((component) => stage.plane.pidOf(component)));
    stage.requests();
    report('restart', await secondsOf(() => Promise.all([start(), createOne()])));
    await untilIdle(system.pids());
    const isRewrite = ({ verb, objectRef }) => WRITE_VERBS.includes(verb) && copies.has(objectRef?.name);
    report('restart writes', stage.requests().filter(isRewrite).length);
    await latency('among');
    const restarted = new ProcessMeter();
    restarted.sample(system.pids());
    report('crowd memory', restarted.peakMegabytes);
  }
  const isController = system.halt !== undefined;

  await createOne();
  await stage.settle();
  if (wants('latency')) await latency('alone');
  await removeAll('Background');
  if (wants('chain') && isController) {
    const samples = [];
    for (let i = 0; i < CHAINS; i++) samples.push(await chain());
    report('chain', quantile(samples, 0.5));
  }
  await stage.settle();

  const isPopulated = (['create', 'idle', 'edit', 'background'] as const).some(wants);
  if (isPopulated) {
    const serverCpu = cpuSince([stage.plane.pidOf('apiserver'), stage.plane.pidOf('etcd')]);
    const ownCpu = cpuSince(system.pids());
    report('create', await secondsOf(() => createMany(plan.claims, 'Background')));
    report('create server cpu', serverCpu());
    if (isController) report('create cpu', ownCpu());
    report('requests', stage.requests().length / plan.claims);
    await stage.settle();
  }
  if (wants('idle') && isController) {
    await sleep(plan.idleSeconds * 1000);
    report('idle', stage.requests().length);
  }
  if (wants('edit')) {
    const revisionOf = ({ spec }) => spec.compositionRevisionRef?.name;
    const old = revisionOf(claims.list()[0]);
    const isCaughtUp = (it) => [undefined, it.metadata.generation].includes(it.status.observedGeneration);
    const edited = () => tally(things, claims.size, ({ spec }) => spec.forProvider.edition === 1);
    const seconds = await secondsOf(() => system.edit(1).then(edited));
    report('edit', seconds);
    const confirmed = () => tally(claims, claims.size, (it) => revisionOf(it) !== old && isCaughtUp(it));
    if (isController) report('edit confirmed', seconds + (await secondsOf(confirmed)));
    await stage.settle();
  }
  if (wants('background')) {
    report('background', await secondsOf(() => removeAll('Background')));
    meter.sample(system.pids());
    if (isController) report('cpu', meter.cpuSeconds);
    if (isController) report('memory', meter.peakMegabytes);
  }
  if (wants('foreground')) {
    await removeAll('Background');
    await createMany(plan.claims, 'Foreground');
    await stage.settle();
    report('foreground', await secondsOf(() => removeAll('Foreground')));
  }
  if (wants('crowd') && isController) await crowd();
}
