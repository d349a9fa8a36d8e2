import { ANNOTATION, isDeleting, type KubeObject, LABEL, labelOf, type Manifest } from '@leafward/model';
import { maker } from '../rig/builders.ts';
import { expect } from '../rig/expect.ts';
import type { Rig } from '../rig/rig.ts';

/** One Argo CD Application: a real one, or a replay of the requests that a real one sent. */
export type App = Readonly<{
  /** Commits these as all that Git holds, and starts a sync that prunes. */
  push(manifests: readonly Manifest[]): Promise<void>;
  /** Deletes the Application, with its resources. */
  remove(): Promise<void>;
  /** Waits until it is Synced and Healthy or, after `remove`, gone. */
  settled(): Promise<void>;
  isSettled(): Promise<boolean>;
  /** Waits until it shows a refused request with this text. */
  refusedWith(text: string): Promise<void>;
}>;

const inWave = (wave: number, manifest: Manifest): Manifest => {
  const annotations = { ...manifest.metadata.annotations, 'argocd.argoproj.io/sync-wave': String(wave) };
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
};

/** An API whose server must go before its network. */
export async function platform(rig: Rig, annotations: Record<string, string> = {}) {
  const cloud = await rig.provider();
  const resources = {
    network: cloud.thing(),
    server: cloud.thing({}, { annotations: { [ANNOTATION.dependsOn]: 'network' } }),
  };
  const make = maker({ apiVersion: rig.apiVersion, kind: 'App' }, { namespace: rig.namespace });
  const claim = (name: string, own?: Record<string, string>) => make(name, { size: 1 }, { annotations: own });
  const definitions = [rig.xrd({ annotations }), rig.composition({ resources })];
  async function treeOf(name: string): Promise<KubeObject[]> {
    const live = await rig.ready(claim(name));
    const composite = await rig.compositeOf(live);
    const { network, server } = await rig.composedOf(composite);
    return [live, composite, network, server] as KubeObject[];
  }
  return { cloud, claim, definitions, api: definitions.map((it, i) => inWave(i - 2, it)), treeOf };
}

type Platform = Awaited<ReturnType<typeof platform>>;

async function expectIntact(rig: Rig, tree: readonly KubeObject[]): Promise<void> {
  for (const object of tree) {
    const live = await rig.get(object);
    expect([live?.metadata.uid, live && isDeleting(live)]).toEqual([object.metadata.uid, false]);
  }
}

/** Holds the last leaf up, and checks that all above it stay, the app included. */
export async function expectOrderedTeardown(
  rig: Rig,
  app: App,
  { cloud }: Platform,
  tree: KubeObject[],
  start: () => Promise<void>,
) {
  const [claim, composite, network, server] = tree as [KubeObject, KubeObject, KubeObject, KubeObject];
  cloud.behave(server.metadata.name, { delete: 'stuck' });
  cloud.behave(network.metadata.name, { delete: 'stuck' });
  await start();
  await rig.deleting(server);
  await rig.blocked(claim, 'Deleting');
  await expectIntact(rig, [network]);

  cloud.behave(server.metadata.name, { delete: 'normal' });
  await Promise.all([network, composite, claim].map((object) => rig.deleting(object)));
  expect(await app.isSettled()).toBe(false);

  cloud.behave(network.metadata.name, { delete: 'normal' });
  await app.settled();
  for (const object of tree) expect(await rig.get(object)).toBeUndefined();
}

type Scenario = (rig: Rig, app: App) => Promise<void>;

const ordered: Scenario = async (rig, app) => {
  const it = await platform(rig, { [ANNOTATION.argocdTree]: 'true' });
  await app.push([...it.api, it.claim('blog'), it.claim('shop')]);
  await app.settled();
  const [blog, shop] = [await it.treeOf('blog'), await it.treeOf('shop')];
  await rig.collectorKnows(rig.xrd());

  await expectOrderedTeardown(rig, app, it, blog, () => app.push([...it.api, it.claim('shop')]));
  await expectIntact(rig, shop);
  await expectOrderedTeardown(rig, app, it, shop, app.remove);
  await rig.gone(...it.api);
  expect(it.cloud.destroyed).toEqual(['server', 'network', 'server', 'network']);
  const created = (await rig.referee.history()).filter(
    (change) => change.created && change.object.kind === 'Thing',
  );
  expect(created).toHaveLength(4);
};

const protectedClaim: Scenario = async (rig, app) => {
  const it = await platform(rig);
  const claim = it.claim('shop', { [ANNOTATION.protected]: 'true' });
  await app.push([...it.api, claim]);
  await app.settled();
  const tree = await it.treeOf('shop');
  await rig.collectorKnows(rig.xrd());

  await app.push(it.api);
  await app.refusedWith('This resource is protected');
  await expectIntact(rig, tree);
  await app.remove();
  await app.refusedWith('This resource is protected');
  await expectIntact(rig, tree);
  expect(await app.isSettled()).toBe(false);

  await rig.patch(claim, { metadata: { annotations: { [ANNOTATION.protected]: 'false' } } });
  await app.settled();
  await rig.gone(...tree, ...it.api);
  expect(it.cloud.destroyed).toEqual(['server', 'network']);
};

const revertedPrune: Scenario = async (rig, app) => {
  const it = await platform(rig, { [ANNOTATION.deleteGrace]: '24h', [ANNOTATION.argocdTree]: 'true' });
  await app.push([...it.api, it.claim('shop')]);
  await app.settled();
  const [claim, ...beneath] = (await it.treeOf('shop')) as [KubeObject, KubeObject];
  await rig.collectorKnows(rig.xrd());

  await app.push(it.api);
  await app.settled();
  await rig.gone(claim);
  await rig.until(beneath[0], (live) => labelOf(live, LABEL.released) === 'true');

  await app.push([...it.api, it.claim('shop')]);
  await app.settled();
  const uidsOf = (objects: KubeObject[]) => objects.map(({ metadata }) => metadata.uid);
  expect(uidsOf((await it.treeOf('shop')).slice(1))).toEqual(uidsOf(beneath));
  await expectIntact(rig, beneath);
  expect(it.cloud.destroyed).toEqual([]);
};

/** Each has its recorded requests in `requests/NAME.yaml`. */
export const SCENARIOS = [
  { name: 'ordered', title: 'a prune and an app deletion go leaves first, and the app waits', run: ordered },
  { name: 'protected', title: 'a protected claim survives a prune and an app deletion', run: protectedClaim },
  {
    name: 'reverted',
    title: 'reverting a prune within the grace brings the same resources back',
    run: revertedPrune,
  },
];

/** What Argo CD wrote to the app's resources: one list for each `push` and `remove`. The test's ID reads `ID`. */
export type Recording = { method: 'POST' | 'PATCH' | 'DELETE'; path: string; body: unknown }[][];
