import { isDeleting, type KubeObject, keyOf, refOf } from '@leafward/model';
import { fateOf } from '../fate.ts';
import { waveIn } from '../situation.ts';
import type { Snapshot } from '../snapshot.ts';
import type { Step } from '../wave.ts';
import { type Planned, type PlannedOutcome, resourcePathOf } from './plan.ts';
import { simulate } from './simulate.ts';

/** What becomes of the children that a composite gives up, by their keys, and of all beneath them. */
export function planPrune(start: Snapshot, owner: KubeObject, doomed: ReadonlySet<string>): Planned[] {
  const dooms = (child: KubeObject) => doomed.has(keyOf(child));
  const planned = (object: KubeObject, outcome: PlannedOutcome, note?: string): Planned => ({
    object: refOf(object),
    uid: object.metadata.uid,
    resource: resourcePathOf(start, object),
    outcome,
    after: [],
    note,
  });
  const remove = (object: KubeObject): Step => ({ action: 'delete', object, propagation: 'Foreground' });
  const gone: Planned[] = [];

  for (let world = start; ; ) {
    const left = world.childrenOf(owner).filter(dooms);
    // Crossplane deletes all at once.
    const wave = world.isLeafwards(owner) ? waveIn(world, { owner, dooms, foreground: true }) : undefined;
    const steps = wave ? [...wave.steps, ...left.filter(isDeleting).map(remove)] : left.map(remove);
    const progress = () => gone.length + world.objects.filter(isDeleting).length;
    const before = progress();
    for (const { action, object } of steps) {
      if (action === 'release') {
        gone.push(planned(object, 'released'));
        world = world.with(world.objects.filter((it) => keyOf(it) !== keyOf(object)));
        continue;
      }
      const { waves, end } = simulate(world, object, true);
      gone.push(
        ...waves.flat().map((it) => planned(it.object, it.released ? 'released' : fateOf(it.object))),
      );
      world = end;
    }
    if (progress() !== before) continue;

    const whyStays = (object: KubeObject) =>
      world.holdsOn(object)[0]?.cause ?? wave?.waits.get(object.metadata.uid)?.[0]?.message;
    return [...gone, ...left.map((object) => planned(object, 'blocked', whyStays(object)))];
  }
}
