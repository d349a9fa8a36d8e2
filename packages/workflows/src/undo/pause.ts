import type { Client } from '@leafward/core';
import {
  ANNOTATION,
  annotationList,
  isPaused,
  type KubeObject,
  keyOf,
  type ObjectRef,
  refKey,
  refOf,
  refsBeneath,
} from '@leafward/model';
import { byFormerKey } from '@leafward/model/api';
import { annotate } from './live.ts';

// A live claim or composite would make a new object in the moment between the old one and its copy, so `restore`
// pauses it. The object lists whom, and so do its Tombstone and its copy. A later run thus tells the pause that
// an interrupted one left from the user's own.

const formatRef = ({ apiVersion, kind, namespace = '', name }: ObjectRef) =>
  [apiVersion, kind, namespace, name].join(' ');

function parseRef(text: string): ObjectRef {
  const [apiVersion = '', kind = '', namespace, name = ''] = text.split(' ');
  return { apiVersion, kind, name, namespace: namespace || undefined };
}

/** Pauses the object first, which keeps its delete from finishing and taking the list along. */
export async function pauseWithKeepers(client: Client, object: KubeObject, keepers: readonly KubeObject[]) {
  const running = keepers.filter((keeper) => !isPaused(keeper));
  const listed = new Set([
    ...annotationList(object, ANNOTATION.restorePaused),
    ...running.map(refOf).map(formatRef),
  ]);
  const paused = await annotate(client, object, {
    [ANNOTATION.paused]: 'true',
    [ANNOTATION.restorePaused]: [...listed].join(',') || null,
  });
  if (paused) await Promise.all(running.map((it) => annotate(client, it, { [ANNOTATION.paused]: 'true' })));
  return paused;
}

/** Ends the pauses that the object lists. Returns whether it listed any. */
export async function resumeKeepers(client: Client, object: KubeObject): Promise<boolean> {
  const refs = annotationList(object, ANNOTATION.restorePaused).map(parseRef);
  if (refs.length === 0) return false;
  for (const ref of refs) {
    const keeper = await client.get(ref);
    // Whoever may edit the object may write anything into the list.
    const isAbove = keeper && refsBeneath(keeper).some((child) => refKey(child) === keyOf(object));
    const isNamesake = keeper && byFormerKey(object).includes(keyOf(keeper));
    if (isAbove || isNamesake) await annotate(client, keeper, { [ANNOTATION.paused]: null });
  }
  const live = await client.get(refOf(object));
  if (live) await annotate(client, live, { [ANNOTATION.restorePaused]: null });
  return true;
}
