import * as build from '@leafward/e2e/rig/builders';
import { ANNOTATION, isConditionTrue, type Kind, SECRET } from '@leafward/model';
import { CLUSTER_USAGE, XRD } from '@leafward/model/api';
import pMap from 'p-map';
import { APP, claim, GROUP, NAMESPACE, THING, times } from '../lifecycle/platform.ts';
import { asUser, isReady, tally } from '../lifecycle/tally.ts';
import { onCluster, type Trial } from './trial.ts';

export const thing = (forProvider = {}, metadata = {}) => ({ ...THING, metadata, spec: { forProvider } });

export async function installApp({ cluster }: Trial, resources: build.Resources) {
  await cluster.apply(build.composition(GROUP, { resources }));
  await cluster.condition(await cluster.apply(build.xrd(GROUP)), 'Offered');
}

export async function provision({ cluster, watches }: Trial, name: string, kind: Kind = APP) {
  await cluster.apply(claim(name, kind));
  await tally(await watches.synced(kind), 1, (it) => it.metadata.name === name && isReady(it));
}

async function timeCommands(trial: Trial, name: string) {
  for (const command of ['tree', 'why', 'plan delete']) await trial.command(command, `${command} ${name}`);
  await trial.command('uninstall --dry-run', 'uninstall --dry-run');
}

export const manyXrds = onCluster(async (trial, size) => {
  const { cluster, things, time, timeInParts } = trial;
  const groups = times(size).map((index) => `g${index}.${GROUP}`);
  const kindIn = (group: string) => ({ ...APP, apiVersion: `${group}/v1` });
  const xrds = await trial.watches.synced(XRD);
  const resources = Object.fromEntries(times(5).map((index) => [`thing-${index}`, thing({ index })]));
  await time('Apply, until all are Offered', async () => {
    await asUser(groups, (group) =>
      cluster.apply([build.xrd(group), build.composition(group, { resources })]),
    );
    await tally(xrds, size, (xrd) => isConditionTrue(xrd, 'Offered'));
  });
  await timeInParts('A claim of each, until its 5 resources are Ready', async () => {
    await asUser(groups, (group) => cluster.apply(claim('first', kindIn(group))));
    await tally(things, 5 * size, isReady);
  });
  await trial.restart('Restart, until a new claim is Ready', () =>
    provision(trial, 'new', kindIn(groups[0])),
  );
  await timeCommands(trial, `apps.${groups[0]}/new`);
  await cluster.delete(claim('new', kindIn(groups[0])));
  await timeInParts('Delete the claims', async () => {
    await asUser(groups, (group) => cluster.delete(claim('first', kindIn(group))));
    await tally(things, 0);
  });
  await timeInParts('Delete the XRDs', async () => {
    await asUser(xrds.list(), (xrd) => cluster.delete(xrd));
    await tally(xrds, 0);
  });
});

/** Ten layers, in which each resource depends on one of the layer before. */
export const oneComposite = onCluster(async (trial, size) => {
  const { cluster, things, time } = trial;
  const width = size / 10;
  const entry = (index: number, edition: number) => {
    const annotations = index >= width ? { [ANNOTATION.dependsOn]: `thing-${index - width}` } : {};
    return [`thing-${index}`, thing({ index, edition }, { annotations })];
  };
  const resourcesAt = (edition: number) => Object.fromEntries(times(size).map((it) => entry(it, edition)));
  await installApp(trial, resourcesAt(0));
  await time('Claim to Ready', () => provision(trial, 'big'));
  await time('An edit of every resource', async () => {
    await cluster.apply(build.composition(GROUP, { resources: resourcesAt(1) }));
    await tally(things, size, ({ spec }) => spec.forProvider.edition === 1);
  });
  await timeCommands(trial, 'app/big');
  await trial.command('delete', 'delete app/big --yes');
  await tally(things, 0);
});

/** Of one resource each, so that it is the number of claims that counts. */
export const manyClaims = onCluster(async (trial, size) => {
  const { cluster, things, time } = trial;
  await installApp(trial, { thing: thing() });
  const claims = await trial.watches.synced(APP);
  await time('All Ready', async () => {
    await asUser(times(size), (index) => cluster.client.create(claim(`app-${index}`)));
    await tally(claims, size, isReady);
  });
  await trial.restart('Restart, until a new claim is Ready', () => provision(trial, 'new'));
  await time('One more claim', () => provision(trial, 'another'));
  await timeCommands(trial, 'app/new');
  await trial.command('delete', 'delete app/new --yes');
  await time('All gone', async () => {
    await asUser(claims.list(), (it) => cluster.delete(it));
    await tally(things, 0);
  });
});

export const manyUsages = onCluster(async (trial, size, report) => {
  const { cluster, things, time } = trial;
  const usages = await trial.watches.synced(CLUSTER_USAGE);
  const make = (name: string) => cluster.client.create(thing({}, { name }));
  const end = (name: string) => ({ ...THING, resourceRef: { name } });
  const { apiVersion, kind } = CLUSTER_USAGE;
  const usage = build.maker({ apiVersion, kind });
  for (const [shape, used] of [
    ['one object', 1],
    ['an object each', size],
  ] as const) {
    await asUser(times(used), (index) => make(`used-${used}-${index}`));
    const users = await asUser(times(size), (index) => make(`user-${index}`));
    await tally(things, things.size, isReady);
    const holding = await time(`Hold ${shape}`, async () => {
      const specOf = (index: number) => ({
        of: end(`used-${used}-${index % used}`),
        by: end(`user-${index}`),
      });
      await asUser(times(size), (index) => cluster.client.create(usage(`usage-${index}`, specOf(index))));
      await tally(usages, size, isReady);
    });
    await trial.command('why', `why things.cloud.${GROUP}/used-${used}-0`, { subject: shape });
    const freeing = await time(`Free ${shape}`, async () => {
      await asUser(users, (user) => cluster.delete(user));
      await tally(usages, 0);
    });
    report(`Requests per Usage, on ${shape}`, (holding.length + freeing.length) / size);
  }
});

export const manySecrets = onCluster(async (trial, size) => {
  const secret = (metadata: object) => ({ ...SECRET, metadata, stringData: { value: 'x'.repeat(1_000) } });
  const create = (index: number) =>
    trial.cluster.client.create(secret({ name: `s-${index}`, namespace: NAMESPACE }));
  await pMap(times(size), create, { concurrency: 32 });
  await installApp(trial, { thing: thing(), secret: secret({ namespace: NAMESPACE }) });
  await trial.time('A claim that composes a Secret', () => provision(trial, 'first'));
  await trial.restart('Restart, until a new claim is Ready', () => provision(trial, 'new'));
  await timeCommands(trial, 'app/new');
  await trial.command('delete', 'delete app/new --yes');
});
