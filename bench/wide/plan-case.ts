import { writeFile } from 'node:fs/promises';
import { withCluster } from '@leafward/inspect/resolve';
import { isCaughtUp } from '@leafward/model';
import { planApply } from '@leafward/planning/plan-apply';
import { APP, appComposition, claim, RESOURCES_PER_CLAIM, times, XAPP, xrds } from '../lifecycle/platform.ts';
import { cpuSeconds } from '../lifecycle/processes.ts';
import { asUser, isReady, secondsOf, tally } from '../lifecycle/tally.ts';
import { onCluster } from './trial.ts';

/** A Composition whose first `count` resources have this edition. */
function edited(edition: number, count: number) {
  const composition = structuredClone(appComposition(0));
  for (const { base } of composition.spec.pipeline[0].input.resources.slice(0, count))
    base.spec.forProvider.edition = edition;
  return composition;
}

/** `plan apply` of an edit of a Composition, against applying it until every composite has confirmed it. */
export const planOfFleet = onCluster(async (trial, size, report) => {
  const { cluster, things, plane, watches } = trial;
  await cluster.apply(appComposition(0));
  await cluster.condition(await cluster.apply(xrds[0]), 'Offered');
  await asUser(times(size), (index) => cluster.client.create(claim(`app-${index}`)));
  await tally(await watches.synced(APP), size, isReady);
  const composites = await watches.synced(XAPP);
  await trial.settle();

  for (const count of [1, RESOURCES_PER_CLAIM]) {
    const edit = `${count} of ${RESOURCES_PER_CLAIM} resources`;
    const [composition, file] = [edited(count, count), plane.state.path('edit.json')];
    await writeFile(file, JSON.stringify(composition));

    const methods: string[] = [];
    const { summary } = await withCluster({ kubeconfig: cluster.kubeconfig }, (connected) => {
      connected.client.transport.exchanges$.subscribe(({ method }) => methods.push(method));
      return planApply(connected, { paths: [file] });
    });
    if (summary.changed !== size * count + 1) throw new Error(`the plan says ${JSON.stringify(summary)}`);
    const planning = await secondsOf(() => cluster.leafward(`plan apply -f ${file}`, { reject: true }));

    const before = composites.list()[0].spec.compositionRevisionRef.name;
    const cpuBefore = cpuSeconds([...trial.system.pids(), ...trial.serverPids]);
    const applying = await secondsOf(() =>
      Promise.all([
        cluster.apply(composition),
        tally(things, size * count, ({ spec }) => spec.forProvider.edition === count),
        tally(composites, size, (it) => it.spec.compositionRevisionRef.name !== before && isCaughtUp(it)),
      ]),
    );
    await trial.settle();
    report(`\`plan apply\`, ${edit} (s)`, planning);
    report(`Applying it, ${edit} (s)`, applying);
    report(
      `Applying it, ${edit}, CPU (s)`,
      cpuSeconds([...trial.system.pids(), ...trial.serverPids]) - cpuBefore,
    );
    report(`Planning over applying, ${edit}`, planning / applying);
    report(`Reads, ${edit}`, methods.filter((it) => it === 'GET').length);
    report(`Dry runs, ${edit}`, methods.filter((it) => it !== 'GET').length);
  }
});
