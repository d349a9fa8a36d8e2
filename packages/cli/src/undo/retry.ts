import {
  ANNOTATION,
  conditionOf,
  describe,
  digString,
  isDeleting,
  type KubeObject,
  refOf,
  UserError,
} from '@leafward/core/objects';
import type { Client } from '@leafward/core/runtime';
import { managedKindOf } from '@leafward/managed';
import { isManaged } from '@leafward/teardown';
import { type ObjectOptions, withObject } from '../cluster/resolve.ts';
import type { ObjectName } from '../commands/object-command.ts';
import { annotate, beneath, watchUntil } from './live.ts';

const isStuck = (object: KubeObject) =>
  isDeleting(object) || conditionOf(object, 'Synced')?.status === 'False';

async function stuckBeneath(client: Client, object: KubeObject): Promise<KubeObject[]> {
  const children = await beneath(client, object);
  const found = children.map((child) =>
    isManaged(child) ? [child].filter(isStuck) : stuckBeneath(client, child),
  );
  return (await Promise.all(found)).flat();
}

/** Resolves to why it is still stuck, if it is. */
async function retryOne(client: Client, object: KubeObject, timeoutMs: number): Promise<string | undefined> {
  const request = new Date().toISOString();
  // Any provider reconciles when an annotation changes. Only Leafward's own say when they have.
  await annotate(client, object, { [ANNOTATION.retry]: request });
  if (!managedKindOf(object))
    return void console.log(`${describe(object)}: its provider was asked to try again`);

  const isGone = (live?: KubeObject) => live?.metadata.uid !== object.metadata.uid;
  const isServed = (live?: KubeObject) => isGone(live) || digString(live, 'status', 'lastRetry') === request;
  const live = await watchUntil(client, refOf(object), isServed, timeoutMs);
  if (!isServed(live)) return `${describe(object)}: no answer in time; is Leafward running?`;
  if (!live || isGone(live)) return void console.log(`${describe(object)}: deleted`);
  if (!isStuck(live)) return void console.log(`${describe(object)}: synced`);
  const cause = conditionOf(live, 'Synced')?.message ?? conditionOf(live, 'Ready')?.message;
  return `${describe(object)}: ${cause ?? "waiting for someone else's finalizer"}`;
}

export const retry = (name: ObjectName, options: ObjectOptions & Readonly<{ timeout: number }>) =>
  withObject(name, options, async (object, { client }) => {
    const targets = isManaged(object) ? [object] : await stuckBeneath(client, object);
    if (targets.length === 0) {
      throw new UserError(`no managed resource beneath ${describe(object)} is failing; try: leafward why`);
    }
    const outcomes = await Promise.all(targets.map((target) => retryOne(client, target, options.timeout)));
    const failures = outcomes.filter((failure) => failure !== undefined);
    if (failures.length > 0) throw new UserError(failures.join('\n'));
  });
