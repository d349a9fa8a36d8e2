import { byOwnerUid, Client } from '@leafward/core';
import { claimCrdOf, compositeCrdOf } from '@leafward/definition';
import { CONTROLLER_USER } from '@leafward/e2e/rig/audit';
import {
  ANNOTATION,
  available,
  controllerRefTo,
  FINALIZER,
  isConditionTrue,
  type KubeObject,
  LABEL,
  refOf,
  synced,
  timestamp,
  withConditions,
} from '@leafward/model';
import { XRD } from '@leafward/model/api';
import pMap from 'p-map';
import { filter, firstValueFrom } from 'rxjs';
import { appComposition, NAMESPACE, RESOURCES_PER_CLAIM, THING, XAPP, xrds } from './platform.ts';
import type { Stage } from './stage.ts';
import type { System } from './system.ts';

const COMPOSITION = appComposition(0).metadata.name;

/**
 * A bare client that knows the whole job beforehand, and makes only the writes that no controller can avoid.
 * Its objects have the fields that Crossplane's format requires, and no others.
 */
export async function floor({ cluster, things, watches, kubeconfigOf }: Stage): Promise<System> {
  const client = Client.connect({ kubeconfig: await kubeconfigOf('floor') });
  const composites = new Map<string, KubeObject>();
  const underWay: Promise<void>[] = [];
  const waiting = new Map<string, () => void>();
  things.changes$.subscribe(({ object }) => {
    if (isConditionTrue(object, 'Ready')) waiting.get(object.metadata.name)?.();
  });
  const set = (object: KubeObject, path: string, value: unknown, subresource?: 'status') =>
    client.jsonPatch(object, [{ op: 'add', path, value }], subresource);
  const markReady = (object: KubeObject) =>
    set(
      object,
      '/status',
      { conditions: withConditions(object, [synced(), available()], timestamp()) },
      'status',
    );

  async function provision(claim: KubeObject) {
    const { name } = claim.metadata;
    const names = Array.from({ length: RESOURCES_PER_CLAIM }, (_, index) => `${name}-${index}`);
    const selection = {
      compositionRef: { name: COMPOSITION },
      compositionRevisionRef: { name: `${COMPOSITION}-0000000` },
    };
    const labels = { [LABEL.composite]: name, [LABEL.claimName]: name, [LABEL.claimNamespace]: NAMESPACE };
    const { size, region } = claim.spec;
    await client.mergePatch(claim, {
      metadata: { finalizers: [FINALIZER.claim] },
      spec: { ...selection, resourceRef: { ...XAPP, name } },
    });
    const resourceRefs = names.map((child) => ({ ...THING, name: child }));
    const composite = await client.create({
      ...XAPP,
      metadata: { name, labels, finalizers: [FINALIZER.composite] },
      spec: { size, region, ...selection, claimRef: refOf(claim), resourceRefs },
    });
    composites.set(name, composite);
    const ownerReferences = [controllerRefTo(composite)];
    await pMap(names, async (child, index) => {
      const ready = new Promise<void>((resolve) => waiting.set(child, resolve));
      await client.create({
        ...THING,
        metadata: {
          name: child,
          labels,
          annotations: { [ANNOTATION.resourceName]: `thing-${index}` },
          ownerReferences,
        },
        spec: { forProvider: { index, size, zone: `${region}a` } },
      });
      await ready;
    });
    await markReady(composite);
    await markReady(claim);
  }

  async function tearDown(claim: KubeObject) {
    const composite = composites.get(claim.metadata.name);
    await client.transport.json({ method: 'DELETE', path: await client.pathOf(refOf(composite)) });
    await pMap(things.find(byOwnerUid, composite.metadata.uid), (thing) => client.delete(thing));
    await Promise.all([composite, claim].map((object) => set(object, '/metadata/finalizers', [])));
  }

  /** Only the garbage collector can end a foreground delete, and the claim has to wait for that. */
  async function tearDownInForeground(claim: KubeObject) {
    const composite = composites.get(claim.metadata.name);
    const isGone = ({ object, deleted }) => deleted && object.metadata.uid === composite.metadata.uid;
    const gone = firstValueFrom(watches.changes$.pipe(filter(isGone)));
    const body = { propagationPolicy: 'Foreground' };
    await client.transport.json({ method: 'DELETE', path: await client.pathOf(refOf(composite)), body });
    await pMap(things.find(byOwnerUid, composite.metadata.uid), (thing) => client.delete(thing));
    await client.jsonPatch(composite, [{ op: 'remove', path: '/metadata/finalizers/0' }]);
    await gone;
    await set(claim, '/metadata/finalizers', []);
  }

  return {
    pids: () => [],
    async install() {
      await cluster.kubectl(
        `create clusterrolebinding floor --clusterrole=cluster-admin --user=${CONTROLLER_USER}`,
      );
      const { spec } = XRD.parse(xrds[0]);
      for (const { metadata, ...crd } of [compositeCrdOf(xrds[0], spec), claimCrdOf(xrds[0], spec)]) {
        await cluster.condition(
          await cluster.apply({ ...crd, metadata: { name: metadata.name } }),
          'Established',
        );
      }
    },
    async create(manifest) {
      const claim = await cluster.client.create(manifest);
      underWay.push(provision(claim));
      return claim;
    },
    edit: (edition) =>
      pMap(
        things.list().filter(({ spec }) => spec.forProvider.index === 0),
        (thing) => set(thing, '/spec/forProvider/edition', edition),
        { concurrency: 32 },
      ),
    async remove(claim, policy) {
      await cluster.delete(claim);
      underWay.push(policy === 'Foreground' ? tearDownInForeground(claim) : tearDown(claim));
    },
    // A watch can show the last write before its answer has come.
    stop: () => Promise.all(underWay).then(() => client.close()),
  };
}
