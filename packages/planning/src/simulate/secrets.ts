import { formerConnectionSecrets } from '@leafward/core';
import {
  CONNECTION_SECRET_TYPE,
  type ConnectionDetails,
  controllerOf,
  controllerRefTo,
  describeRef,
  encodeSecret,
  keyOf,
  type ObjectRef,
  refKey,
  refOf,
  SECRET,
  sameJson,
} from '@leafward/model';
import type { Change } from '../document.ts';
import { enlist } from './place.ts';
import type { Place, Running } from './simulation.ts';

/** Removes the connection Secrets that the instance published under a name that it no longer gives. */
export function removeFormerSecrets({ world, caches }: Running, { instance, tree, resource }: Place): void {
  for (const secret of formerConnectionSecrets(caches.secrets, world.at(keyOf(instance)) ?? instance)) {
    tree.departures.push({ outcome: 'removed', object: refOf(secret), resource });
    world.remove(keyOf(secret));
  }
}

/** Writes the instance's connection Secret. Gives whether that changed it, or the reason why it cannot be written. */
export function publishSecret(
  running: Running,
  place: Place,
  target: ObjectRef,
  details: ConnectionDetails,
): boolean | Change {
  const { world, caches } = running;
  const { instance, tree, resource } = place;
  if (world.gapAt(refKey(target))) return false;
  const { name, namespace } = target;
  const live = caches.secrets.get(name, namespace);
  const controller = live && controllerOf(live);
  if (controller && !(controller.kind === instance.kind && controller.name === instance.metadata.name)) {
    const note = `it belongs to ${describeRef(controller)}`;
    return { outcome: 'refused', object: target, resource, note };
  }
  removeFormerSecrets(running, place);
  const data = encodeSecret(details);
  if (live && sameJson(live.data ?? {}, data)) return false;
  const metadata = { name, namespace, ownerReferences: [controllerRefTo(instance)] };
  const secret = world.put({ ...SECRET, metadata, type: CONNECTION_SECRET_TYPE, ...live, data });
  enlist(tree, secret, { resource, owner: instance.kind });
  return true;
}
