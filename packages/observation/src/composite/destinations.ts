import { type Children, type Destination, inScope, scopeProblem } from '@leafward/composition';
import { StaleError } from '@leafward/core';
import type { Composed } from '@leafward/functions';
import { isComposedOriginal, type KubeObject, type Manifest, messageOf, refOf } from '@leafward/model';
import type { Context } from './context.ts';

async function destinationOf(
  { runtime, lookup }: Context,
  composite: KubeObject,
  object: Manifest,
): Promise<Destination> {
  try {
    const kind = await runtime.client.discovery.resolve(object);
    if (scopeProblem(composite, object, kind)) return { kind };
    // The watch begins before the create, so that no change to the new object is missed.
    return {
      kind,
      occupant: lookup.cached(await lookup.composedCacheOf(object), refOf(inScope(object, kind))),
    };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

export async function observeDestinations(
  context: Context,
  composite: KubeObject,
  { owned }: Children,
  { resources }: Composed,
) {
  const entries = await Promise.all(
    [...resources].map(
      async ([name, { object }]) => [name, await destinationOf(context, composite, object)] as const,
    ),
  );
  // A watch that has only just begun may show resources that a replaced inventory no longer lists.
  const known = new Set(owned.map(({ metadata }) => metadata.uid));
  if (context.lookup.ownedBy(composite).some((it) => isComposedOriginal(it) && !known.has(it.metadata.uid))) {
    throw new StaleError('found composed resources that the render did not see');
  }
  return new Map(entries);
}
