import { composedFilter, type Filter, matching, named } from '@leafward/core';
import type { Observed, Surroundings } from '@leafward/functions';
import {
  type ConnectionDetails,
  decodeSecret,
  describeRef,
  groupKindOf,
  type KubeObject,
  keyOf,
  SECRET,
  secretValuesOf,
  UserError,
} from '@leafward/model';
import type { Context } from './context.ts';
import { installedFunction } from './installed-function.ts';
import { schemaOf } from './schemas.ts';
import { connectionSecretFor } from './secrets.ts';

export async function withConnectionDetails(
  context: Context,
  composite: KubeObject,
  object: KubeObject,
): Promise<Observed> {
  return { object, connectionDetails: decodeSecret(await connectionSecretFor(context, composite, object)) };
}

/** Serves a pipeline from caches, so that a change to anything it read composes again. */
export function surroundingsOf(
  { runtime, lookup, functions, functionRevisions }: Context,
  onSecret: (values: ConnectionDetails) => void,
): Surroundings {
  function handOut(objects: readonly KubeObject[]) {
    for (const object of objects) onSecret(secretValuesOf(object));
    return objects;
  }

  return {
    async requiredResources({ apiVersion, kind, matchName, matchLabels, namespace: asked }) {
      const type = { apiVersion, kind };
      const { namespaced } = await runtime.client.discovery.resolve(type);
      const namespace = namespaced ? asked || undefined : undefined;
      // A built-in kind may have very many objects, so only what was asked for is watched.
      const cacheOf = (filter: Filter) =>
        composedFilter(type) ? lookup.narrowCacheOf(type, filter) : lookup.cacheOf(type);
      if (matchName) {
        const cache = await cacheOf(named(matchName, namespace));
        const object = lookup.cached(cache, { ...type, name: matchName, namespace });
        return handOut(object ? [object] : []);
      }
      const filter = matching(matchLabels, namespace);
      const cache = await cacheOf(filter);
      lookup.note(groupKindOf(type));
      return handOut(
        cache
          .list()
          .filter(filter.matches)
          .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1)),
      );
    },

    requiredSchema: (kind) => schemaOf(runtime.client, kind),

    async secret({ namespace, name }) {
      const ref = { ...SECRET, namespace, name };
      const secret = lookup.cached(await lookup.narrowCacheOf(SECRET, named(name, namespace)), ref);
      if (!secret) throw new UserError(`${describeRef(ref)} does not exist`);
      const values = decodeSecret(secret);
      onSecret(values);
      return values;
    },

    installedFunction: async (name) => installedFunction({ lookup, functions, functionRevisions }, name),
  };
}
