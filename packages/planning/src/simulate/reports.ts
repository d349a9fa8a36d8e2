import { readPath, type Segment, writePath } from '@leafward/functions';
import {
  ANNOTATION,
  available,
  CONNECTION_SECRET_TYPE,
  connectionSecretOf,
  controllerRefTo,
  digRecord,
  encodeSecret,
  isRecord,
  type KubeObject,
  type Manifest,
  SECRET,
  sameJson,
  sameKind,
  synced,
} from '@leafward/model';
import { isManaged } from '@leafward/teardown';
import type { Reads } from './reads.ts';

// What a provider has yet to report is played by stand-ins. Two simulations use different ones, and whatever then
// differs between them is known only later.

const EXTERNAL_NAME: Reads['fields'][number] = { path: ['metadata', 'annotations', ANNOTATION.externalName] };

/** Digits, so that a conversion to a number works too. */
export const standInFor = (seed: number): string => `73918${seed}4650`;

function valueAt(object: unknown, path: readonly Segment[]): unknown {
  try {
    return readPath(object, path);
  } catch {
    return null;
  }
}

/** A provider repeats under `atProvider` what it was given under `forProvider`, so that follows a change. */
function isOutdated(object: KubeObject, stored: KubeObject | undefined, path: readonly Segment[]): boolean {
  const [, part, ...rest] = path;
  const given = ['spec', 'forProvider', ...rest];
  return !!stored && part === 'atProvider' && !sameJson(valueAt(object, given), valueAt(stored, given));
}

export type Awaited = Readonly<{
  object: KubeObject;
  /** Undefined if the plan creates it. */
  stored: KubeObject | undefined;
  isReady: boolean;
  reads: Reads;
}>;

/** The resource once its provider has reported, or undefined if no report would tell the Composition anything. */
export function onceReported(
  { object, stored, isReady, reads }: Awaited,
  standIn: string,
): Manifest | undefined {
  const named = !stored && isManaged(object) ? [EXTERNAL_NAME] : [];
  const awaited = [...reads.fields, ...named]
    .filter(({ of, path }) => (!of || sameKind(of, object)) && path.length > 1 && path[1] !== 'conditions')
    .filter(
      ({ path }) =>
        isOutdated(object, stored, path) || (!(stored && isReady) && valueAt(object, path) === undefined),
    );
  if (stored && awaited.length === 0) return undefined;
  const reported: Record<string, unknown> = structuredClone(object);
  for (const { path } of awaited) {
    const present = valueAt(reported, path);
    if (present !== null && !isRecord(present) && !Array.isArray(present)) writePath(reported, path, standIn);
  }
  const conditions = stored ? undefined : [synced(), available()];
  return { ...(reported as Manifest), status: { conditions, ...digRecord(reported, 'status') } };
}

/** The connection Secret that the provider of a new resource writes. */
export function reportedSecret({ object, stored, reads }: Awaited, standIn: string): Manifest | undefined {
  const target = connectionSecretOf(object);
  if (stored || !target) return undefined;
  const details = Object.fromEntries(reads.connectionKeys.map((key) => [key, Buffer.from(`${standIn}7`)]));
  return {
    ...SECRET,
    metadata: { name: target.name, namespace: target.namespace, ownerReferences: [controllerRefTo(object)] },
    type: CONNECTION_SECRET_TYPE,
    data: encodeSecret(details),
  };
}
