import type { Located } from '@leafward/authoring/files/manifests';
import {
  describe,
  describeRef,
  groupKindOf,
  type KubeObject,
  keyOf,
  once,
  refKey,
  sameKind,
} from '@leafward/model';
import { COMPOSITION_ROLLOUT, RELEASED_KINDS, XRD } from '@leafward/model/api';
import { sharedCaches } from '@leafward/observation/composite/shared-caches';
import { indexBy } from '@leafward/teardown';
import pMap from 'p-map';
import { World } from '../cluster/world.ts';
import { type Applied, applyFiles } from '../files/apply.ts';
import { Remarks } from '../remarks.ts';
import { newViolation, PlannedWriter } from '../writes/writer.ts';
import { Apis } from './apis.ts';
import { passOverClaim } from './claim.ts';
import { passOverComposite } from './composite.ts';
import { enlist, placeOf } from './place.ts';
import { reachOf, readersOf } from './reach.ts';
import { onceReported, reportedSecret, standInFor } from './reports.ts';
import type { Running, Setting, Simulation } from './simulation.ts';

const TREES_AT_ONCE = 32;
/** A chain of resources that each wait for the last takes a few passes for each link. */
const MAX_PASSES = 60;

const PROGRAM_MAY_REACT =
  'its template or function may do more, depending on what its resources come to report';

export type Result = Running &
  Readonly<{
    applied: readonly Applied[];
    /** By key: the members of the trees, as they are before any provider has reported. */
    early: ReadonlyMap<string, KubeObject | undefined>;
  }>;

/** The claims and composites that are due for a pass. Those with topics only if they look at one of them. */
class Agenda {
  readonly due = new Map<string, Set<string> | undefined>();
  readonly passes = new Map<string, number>();
  /** Objects that have changed, and that a function may read. */
  news: Readonly<{ object: KubeObject; isInFiles: boolean }>[] = [];

  wake = (instance: KubeObject): void => void this.due.set(keyOf(instance), undefined);

  async wakeReaders(running: Running): Promise<void> {
    for (const news of indexBy(this.news.splice(0), ({ object }) => groupKindOf(object)).values()) {
      const topics = news.flatMap(({ object }) => [keyOf(object), groupKindOf(object)]);
      const kind = news[0]?.object;
      const isInFiles = news.some((it) => it.isInFiles);
      const own = new Set(topics);
      for (const key of (kind ? await readersOf(running, kind, isInFiles) : []).map(keyOf)) {
        const earlier = this.due.get(key);
        if (earlier || !this.due.has(key)) this.due.set(key, earlier ? new Set([...earlier, ...own]) : own);
      }
    }
  }
}

async function passOver(running: Running, agenda: Agenda, key: string): Promise<void> {
  const topics = agenda.due.get(key);
  const instance = agenda.due.delete(key) ? running.world.at(key) : undefined;
  const api = instance && running.apis.of(instance);
  if (!instance || !api) return;
  const passes = (agenda.passes.get(key) ?? 0) + 1;
  agenda.passes.set(key, passes);
  if (passes > MAX_PASSES)
    return running.incomplete.add(
      'its render changes with every pass, and never settles',
      describe(instance),
    );
  const place = await placeOf(running, instance);
  if (!topics) enlist(place.tree, instance, { resource: place.resource });
  if (sameKind(instance, api.definition.composite)) await passOverComposite(running, api, place, topics);
  else await passOverClaim(running, api, place);
}

/** Runs the controllers until nothing changes. Trees go side by side, and each from the top down. */
async function settle(
  running: Running,
  agenda: Agenda,
  only: ReadonlySet<string> | undefined,
): Promise<void> {
  const { world, setting } = running;
  for (await agenda.wakeReaders(running); agenda.due.size > 0; await agenda.wakeReaders(running)) {
    for (const key of agenda.due.keys()) if (!world.at(key)) agenda.due.delete(key);
    const instances = [...agenda.due.keys()].flatMap((key) => world.at(key) ?? []);
    const places = await Promise.all(instances.map((instance) => placeOf(running, instance)));
    const trees = indexBy(places, ({ tree }) => refKey(tree.root));
    let done = 0;
    const passOverTree = async ([root, members]: [string, typeof places]) => {
      for (const { instance } of members.sort((a, b) => a.names.length - b.names.length)) {
        if (only && !only.has(root)) agenda.due.delete(keyOf(instance));
        await passOver(running, agenda, keyOf(instance));
      }
      setting.onProgress?.(++done, trees.size);
    };
    await pMap(trees, passOverTree, { concurrency: TREES_AT_ONCE });
  }
}

/** Has each provider report what its Composition waits for. Gives whether any had something to say. */
async function report(running: Running, standIn: string, reported: Set<string>): Promise<boolean> {
  const { world, trees, warnings } = running;
  const before = reported.size;
  for (const tree of trees.values()) {
    for (const [key, rest] of tree.awaited) {
      const object = world.at(key);
      if (!object || reported.has(key) || tree.isOpenEnded) continue;
      const awaited = { ...rest, object, stored: world.storedOf(object) };
      const next = onceReported(awaited, standIn);
      if (!next) continue;
      reported.add(key);
      tree.mayVary = true;
      if (rest.reads.hasProgram) warnings.add(PROGRAM_MAY_REACT, describeRef(tree.root));
      const secret = reportedSecret(awaited, standIn);
      if (secret && !world.at(keyOf(secret))) world.put(secret);
      world.put(next);
      const owner = world.at(rest.owner);
      if (owner) running.wake(owner);
    }
  }
  return reported.size > before;
}

/** An object that a new schema rules out stays stored, but some edits of it are then refused. */
async function warnOfInvalid({ world, warnings }: Running, instance: KubeObject): Promise<void> {
  const schema = world.kinds.plannedSchemaOf(instance);
  const fault = schema && (await newViolation(instance, undefined, schema));
  if (fault) warnings.add(`does not fit the new schema: ${fault}`, describe(instance));
}

/**
 * Applies the files to a copy of the cluster, and runs the controllers on that: first until they wait for providers,
 * and then with stand-ins for what those report. `only` has the keys of the roots whose trees are wanted.
 */
export async function simulate(
  setting: Setting,
  inputs: readonly Located[],
  seed: number,
  only?: ReadonlySet<string>,
): Promise<Result> {
  const { cluster, listings, dryRuns } = setting;
  const world = new World(cluster, listings, seed);
  const remarks = { incomplete: new Remarks(), warnings: new Remarks() };
  const writer = new PlannedWriter({ world, listings, dryRuns, ...remarks });
  const simulation: Simulation = {
    setting,
    world,
    writer,
    ...remarks,
    newestRevisions: new Map(),
    trees: new Map(),
    skipped: new Map(),
  };
  const applied = await applyFiles(simulation, inputs);
  const changed = applied.flatMap(({ after }) => after ?? []);

  const [apis, shared, rollouts, released] = await Promise.all([
    Apis.read(world, cluster.catalog),
    sharedCaches(world.client, world),
    world.synced(COMPOSITION_ROLLOUT),
    Promise.all(RELEASED_KINDS.map((kind) => world.synced(kind))),
  ]);
  const agenda = new Agenda();
  const running: Running = {
    ...simulation,
    apis,
    caches: { ...shared, rollouts, released },
    composedCaches: new Set(),
    wake: agenda.wake,
    announce: (object) => agenda.news.push({ object, isInFiles: false }),
  };
  const gap = changed.length > 0 ? world.gapAt(groupKindOf(XRD)) : undefined;
  if (gap) remarks.incomplete.add(`${gap.message}, so the plan cannot follow the change beyond the files`);
  for (const object of changed) {
    const reached = await reachOf(running, object);
    if (!reached) agenda.news.push({ object, isInFiles: true });
    for (const instance of reached ?? []) {
      agenda.wake(instance);
      await warnOfInvalid(running, instance);
    }
  }
  await settle(running, agenda, only);

  const early = new Map<string, KubeObject | undefined>();
  for (const { members } of running.trees.values())
    for (const key of members.keys()) once(early, key, () => world.at(key));
  const standIn = standInFor(seed);
  const later = { ...running, standIn };
  for (const reported = new Set<string>(); await report(later, standIn, reported); )
    await settle(later, agenda, only);
  for (const { root, unrendered } of running.trees.values()) {
    for (const name of [...unrendered.values()].flat())
      remarks.warnings.add(
        `resource "${name}" waits for a value, and the plan cannot show what becomes of it`,
        describeRef(root),
      );
  }
  return { ...running, applied, early };
}
