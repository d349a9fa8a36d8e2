import {
  fieldsOfOthers,
  formerConnectionSecrets,
  publishConnectionSecret,
  removeFormerConnectionSecrets,
} from '@leafward/core';
import type { Composed, Result } from '@leafward/functions';
import {
  claimRefOf,
  connectionSecretOf,
  decodeSecret,
  dig,
  filterEntries,
  isOwnedBy,
  type KubeObject,
  UserError,
} from '@leafward/model';
import { decideDetails } from './connection-details.ts';
import type { Context } from './context.ts';
import { isEvicted } from './targets.ts';

export type Published = Readonly<{ at?: string; missingKeys: readonly string[] }>;

/** Writes a legacy composite's connection details. Others compose their Secret as an ordinary resource. */
export async function publishDetails(
  context: Context,
  composite: KubeObject,
  root: KubeObject,
  composed: Composed,
): Promise<Published> {
  const { runtime, definition, secrets, lookup } = context;
  const target = definition.spec.scope === 'LegacyCluster' ? connectionSecretOf(composite) : undefined;
  if (!target) {
    await removeFormerConnectionSecrets(runtime, secrets, composite);
    return { missingKeys: [] };
  }
  const live = lookup.cached(secrets, target);
  const own = live && isOwnedBy(live, composite) ? live : undefined;
  if (own && isEvicted(context, root, own)) {
    await runtime.client.delete(own);
    throw new UserError(`spec.writeConnectionSecretToRef: namespace ${target.namespace} is being deleted`);
  }
  const secret = own ?? formerConnectionSecrets(secrets, composite)[0];
  const others = secret && fieldsOfOthers(secret, 'data');
  const published = decodeSecret(secret);
  const wanted = decideDetails({
    published,
    rendered: composed.connectionDetails,
    awaited: composed.awaitedDetails,
    othersKeys: Object.keys(published).filter((key) => others?.[`f:${key}`]),
    isEdited: dig(composite, 'status', 'observedGeneration') !== composite.metadata.generation,
    isComplete:
      composed.skipped.size === 0 && [...composed.resources.values()].every((it) => it.observed && it.ready),
  });
  const keys = definition.spec.connectionSecretKeys ?? [];
  const details = filterEntries(wanted, (key) => keys.length === 0 || keys.includes(key));
  return {
    at: await publishConnectionSecret(runtime, secrets, composite, target, details),
    missingKeys: keys.filter((key) => !(key in details)),
  };
}

/** Results become events on the composite, and on its claim if they are meant for it. */
export async function publishResults(
  { runtime, definition, lookup }: Context,
  composite: KubeObject,
  results: readonly Result[],
) {
  const ref = results.some(({ forClaim }) => forClaim) ? claimRefOf(composite) : undefined;
  const claim =
    ref && definition.claim && (await lookup.cacheOf(definition.claim)).get(ref.name, ref.namespace);
  for (const { severity, step, reason = 'ComposeResources', message, forClaim } of results) {
    const type = severity === 'Normal' ? 'Normal' : 'Warning';
    runtime.events.record(composite, type, reason, step ? `Pipeline step "${step}": ${message}` : message);
    if (forClaim && claim) runtime.events.record(claim, type, reason, message);
  }
}
