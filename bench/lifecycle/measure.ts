import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { WRITE_VERBS } from '@leafward/e2e/rig/audit';
import type { Propagation } from '@leafward/model';
import { multiply } from './crowd.ts';
import { bystanderTimes } from './hosted.ts';
import { APP, CHAIN, claim, RESOURCES_PER_CLAIM, XAPP } from './platform.ts';
import { areIdle, cpuSince, forgetPeaks, peakMegabytes, sum } from './processes.ts';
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
  hosted?: boolean;
  secrets?: boolean;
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
  const lifecycleCpu: number[] = [];
  let serial = 0;

  const newClaim = (policy: Propagation = 'Background', kind = APP) => {
    const manifest = claim(`app-${serial++}`, kind);
    const writeConnectionSecretToRef = plan.secrets ? { name: manifest.metadata.name } : undefined;
    return {
      ...manifest,
      spec: { ...manifest.spec, compositeDeletePolicy: policy, writeConnectionSecretToRef },
    };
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
  /** Until the controller is idle or, as one that is never idle shows it, has written to the resources of every copy. */
  async function writesAfterRestart(copies: ReadonlyMap<string, number>) {
    const visited = new Set<number>();
    let writes = 0;
    for (let isOver = false; !isOver; ) {
      const isIdle = await areIdle([...system.pids(), ...stage.serverPids]);
      for (const { verb, objectRef } of stage.requests()) {
        if (!WRITE_VERBS.includes(verb) || !copies.has(objectRef?.name)) continue;
        writes++;
        if (objectRef.resource === 'things') visited.add(copies.get(objectRef.name));
      }
      isOver = isIdle || visited.size === new Set(copies.values()).size;
    }
    return writes;
  }
  async function crowd() {
    const original = await createOne();
    await stage.settle();
    const start = await system.halt();
    forgetPeaks(system.pids());
    const copies = await multiply(stage.plane.state, original, plan.crowd - claims.size);
    await tally(claims, plan.crowd, isReady);
    await tally(things, plan.crowd * RESOURCES_PER_CLAIM, isReady);
    while (!(await areIdle([...stage.serverPids, stage.plane.pidOf('collector')])));
    const stateOfCopies = () =>
      [claims, composites, things]
        .flatMap((cache) => cache.list())
        .filter(({ metadata }) => copies.has(metadata.name))
        .map((it) => [it.metadata.uid, it.metadata.generation, isReady(it)].join());
    const before = stateOfCopies();
    stage.requests();
    report('restart', await secondsOf(() => Promise.all([start(), createOne()])));
    report('restart writes', await writesAfterRestart(copies));
    await latency('among');
    report('crowd memory', peakMegabytes(system.pids()));
    assert.equal(stateOfCopies().join(), before.join(), 'the controller changed the copies');
    assert.equal(things.size, claims.size * RESOURCES_PER_CLAIM, 'the controller composed the copies again');
  }
  /** One of the steps whose CPU time adds up to that of a lifecycle. */
  async function step(work: () => Promise<unknown>) {
    const used = cpuSince(system.pids());
    await work();
    lifecycleCpu.push(used());
  }
  async function edit() {
    const revisionOf = ({ spec }) => spec.compositionRevisionRef?.name;
    const old = revisionOf(claims.list()[0]);
    const isCaughtUp = (it) => [undefined, it.metadata.generation].includes(it.status.observedGeneration);
    const edited = () => tally(things, claims.size, ({ spec }) => spec.forProvider.edition === 1);
    const seconds = await secondsOf(() => system.edit(1).then(edited));
    report('edit', seconds);
    const confirmed = () => tally(claims, claims.size, (it) => revisionOf(it) !== old && isCaughtUp(it));
    if (isController) report('edit confirmed', seconds + (await secondsOf(confirmed)));
  }
  async function teardown(policy: Propagation) {
    const name = policy.toLowerCase();
    stage.collectorRequests();
    report(name, await secondsOf(() => removeAll(policy)));
    report(`${name} collector`, stage.collectorRequests() / plan.claims);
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
    const serverCpu = cpuSince(stage.serverPids);
    const bystander = await stage.kubeconfigOf('bystander', 'system:serviceaccount:default:bystander');
    const creating = step(async () =>
      report('create', await secondsOf(() => createMany(plan.claims, 'Background'))),
    );
    if (stage.hosted) report('bystander', 1000 * quantile(await bystanderTimes(bystander, creating), 0.99));
    await creating;
    report('create server cpu', serverCpu());
    if (isController) report('create cpu', lifecycleCpu[0]);
    report('requests', stage.requests().length / plan.claims);
    await stage.settle();
  }
  if (wants('idle') && isController) {
    await sleep(plan.idleSeconds * 1000);
    report('idle', stage.requests().length);
  }
  if (wants('edit')) {
    await step(edit);
    await stage.settle();
  }
  if (wants('background')) await step(() => teardown('Background'));
  if (wants('edit') && wants('background') && isController) {
    report('cpu', sum(lifecycleCpu));
    report('memory', peakMegabytes(system.pids()));
  }
  if (wants('foreground')) {
    await removeAll('Background');
    await createMany(plan.claims, 'Foreground');
    await stage.settle();
    await teardown('Foreground');
  }
  if (wants('crowd') && isController) await crowd();
}
