import { disown, removeFinalizer } from '@leafward/core';
import { companionRefsOf } from '@leafward/definition';
import {
  CRD,
  controllerOf,
  FINALIZER,
  holdsOn,
  isOwnedBy,
  type Kind,
  type KubeObject,
} from '@leafward/model';
import { crdNamesOf, type Definition } from '@leafward/model/api';
import type { Context } from './context.ts';
import { syncCompanions } from './sync-companions.ts';

const count = (size: number, { kind }: Kind) => (size > 0 ? [`${size} ${kind}`] : []);

async function remainingInstances(
  { runtime, apis }: Context,
  { xrd, composite, claim }: Definition,
): Promise<string[]> {
  const kinds = [claim, composite].flatMap((kind) => kind ?? []);
  const api = apis.ofXrd(xrd);
  if (api) {
    const watches = api.watches();
    const counts = await Promise.allSettled(
      kinds.map(async (kind) => count((await watches.synced(kind)).size, kind)),
    );
    watches.close();
    const cached = counts.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    if (cached.length > 0) return cached;
  }
  // Deleting a CRD wipes its objects, so an empty cache is not proof enough.
  const live = kinds.map(async (kind) => {
    runtime.client.discovery.forget(kind);
    const served = await runtime.client.discovery.resolveAnyVersion(kind);
    return served ? count((await runtime.client.list(served)).objects.length, kind) : [];
  });
  return (await Promise.all(live)).flat();
}

/** Takes a deleting XRD one step further. Returns what it waits for, or nothing once it has let go. */
export async function terminate(
  context: Context,
  definition: Definition<KubeObject>,
): Promise<string | undefined> {
  const { runtime, crds, xrds } = context;
  const { xrd, spec } = definition;
  const found = await Promise.all(
    crdNamesOf(spec).map((name) => crds.get(name) ?? runtime.client.get({ ...CRD, name })),
  );
  // A CRD that another XRD has taken over is that one's business, instances and all.
  const ours = found.flatMap((crd) => (crd && (isOwnedBy(crd, xrd) || !controllerOf(crd)) ? [crd] : []));

  const instances = ours.length > 0 ? await remainingInstances(context, definition) : [];
  if (instances.length > 0) {
    return `${instances.join(' and ')} remain, and are still served. The XRD goes once they are deleted`;
  }

  const owned = ours.find((crd) => isOwnedBy(crd, xrd));
  if (owned) {
    const [hold] = holdsOn(owned);
    if (!hold) await runtime.client.delete(owned);
    return `waiting for CRD ${owned.metadata.name} to go${hold ? `: ${hold.cause}` : ''}`;
  }

  for (const orphaned of ours) await disown(runtime.client, orphaned, xrd);
  const sharesCompanions = xrds.some((cache) => {
    const namesake = cache.get(xrd.metadata.name);
    return namesake && namesake.metadata.uid !== xrd.metadata.uid;
  });
  if (!sharesCompanions) await syncCompanions(context, companionRefsOf(definition), []);
  await removeFinalizer(
    runtime.client,
    await removeFinalizer(runtime.client, xrd, FINALIZER.offered),
    FINALIZER.defined,
  );
  return undefined;
}
