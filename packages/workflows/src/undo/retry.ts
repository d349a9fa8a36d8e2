import type { Client } from '@leafward/core';
import { each } from '@leafward/inspect/each';
import type { ObjectName } from '@leafward/inspect/resolve';
import { type ObjectOptions, withObject } from '@leafward/inspect/resolve';
import { managedKindOf } from '@leafward/managed';
import {
  ANNOTATION,
  conditionOf,
  describe,
  digString,
  isDeleting,
  type KubeObject,
  refOf,
  UserError,
} from '@leafward/model';
import { isManaged } from '@leafward/teardown';
import { annotate, beneath } from './live.ts';
import { type Awaited, awaitOutcomes, troubleOf } from './outcomes.ts';

const isStuck = (object: KubeObject) =>
  isDeleting(object) || conditionOf(object, 'Synced')?.status === 'False';

async function stuckBeneath(client: Client, object: KubeObject): Promise<KubeObject[]> {
  const children = await beneath(client, object);
  const found = children.map((child) =>
    isManaged(child) ? [child].filter(isStuck) : stuckBeneath(client, child),
  );
  return (await Promise.all(found)).flat();
}

function answerOf(object: KubeObject, request: string): Awaited {
  const isGone = (live?: KubeObject) => live?.metadata.uid !== object.metadata.uid;
  const isOver = (live?: KubeObject) => isGone(live) || digString(live, 'status', 'lastRetry') === request;
  function conclude(live?: KubeObject) {
    if (!isOver(live)) return `${describe(object)}: no answer in time; is Leafward running?`;
    if (!live || isGone(live)) return void console.log(`${describe(object)}: deleted`);
    if (!isStuck(live)) return void console.log(`${describe(object)}: synced`);
    return `${describe(object)}: ${troubleOf(live) ?? "waiting for someone else's finalizer"}`;
  }
  return { ref: refOf(object), isOver, conclude };
}

export const retry = (name: ObjectName, options: ObjectOptions & Readonly<{ timeout: number }>) =>
  withObject(name, options, async (object, { client }) => {
    const targets = isManaged(object) ? [object] : await stuckBeneath(client, object);
    if (targets.length === 0) {
      throw new UserError(`no managed resource beneath ${describe(object)} is failing; try: leafward why`);
    }
    const request = new Date().toISOString();
    // Any provider reconciles when an annotation changes. Only Leafward's own say when they have.
    await each(targets, (target) => annotate(client, target, { [ANNOTATION.retry]: request }));
    for (const target of targets.filter((it) => !managedKindOf(it)))
      console.log(`${describe(target)}: its provider was asked to try again`);
    const answers = targets.filter((it) => managedKindOf(it)).map((it) => answerOf(it, request));
    await awaitOutcomes(client, answers, options.timeout);
  });
