import type { PublishedSecret } from '@leafward/composition';
import { type Client, fieldsOfOthers, formerConnectionSecrets, managersOf, named } from '@leafward/core';
import {
  conditionsOf,
  connectionSecretOf,
  controllerOf,
  decodeSecret,
  describe,
  digString,
  isConditionTrue,
  isOwnedBy,
  type KubeObject,
  LABEL,
  labelOf,
  SECRET,
} from '@leafward/model';
import type { Context } from './context.ts';

/** By Secret, as it was last seen: the UID of the resource whose provider is known to have written it. */
const writtenFor = new WeakMap<KubeObject, string>();

/** Whether the manager of the resource's status has also written the Secret. */
async function isWrittenByProviderOf(client: Client, secret: KubeObject, resource: KubeObject) {
  if (writtenFor.get(secret) === resource.metadata.uid) return true;
  const [ofSecret, ofResource] = await Promise.all([
    managersOf(client, secret),
    managersOf(client, resource),
  ]);
  const providers = ofResource
    .filter((entry) => digString(entry, 'subresource') === 'status')
    .map((entry) => digString(entry, 'manager'));
  if (!ofSecret.some((entry) => providers.includes(digString(entry, 'manager')))) return false;
  writtenFor.set(secret, resource.metadata.uid);
  return true;
}

/**
 * The Secret that a resource's connection details are read from. Its name may come from a claim's author, who must
 * not be able to have just any Secret of the cluster copied out.
 */
export async function connectionSecretFor(
  { runtime, lookup, secrets }: Context,
  composite: KubeObject,
  resource: KubeObject,
): Promise<KubeObject | undefined> {
  const ref = connectionSecretOf(resource);
  if (!ref) return undefined;
  const isAnothers = (secret: KubeObject) => controllerOf(secret) && !isOwnedBy(secret, resource);
  const typed = lookup.cached(secrets, ref);
  if (typed) return isAnothers(typed) ? undefined : typed;

  // A Secret of another type takes a watch of its own, so that waits until the provider has had its turn.
  const isDue =
    conditionsOf(resource).some(({ status }) => status === 'True') || isConditionTrue(composite, 'Ready');
  if (!isDue || resource.metadata.uid === composite.metadata.uid) return undefined;
  const secret = lookup.cached(await lookup.narrowCacheOf(SECRET, named(ref.name, ref.namespace)), ref);
  if (!secret || isAnothers(secret)) return undefined;
  const tenant = composite.metadata.namespace ?? labelOf(composite, LABEL.claimNamespace);
  if (isOwnedBy(secret, resource) || !tenant || tenant === ref.namespace) return secret;
  if (await isWrittenByProviderOf(runtime.client, secret, resource)) return secret;
  const message = `${describe(secret)} is not read for ${describe(resource)}, since nothing shows that it is that resource's. Give it an owner reference to the resource`;
  runtime.events.record(composite, 'Warning', 'ConnectionSecretNotRead', message);
  return undefined;
}

/** What the composite has published so far, under the name that it now gives or a former one. */
export function publishedSecretOf(
  { lookup, secrets }: Context,
  composite: KubeObject,
): PublishedSecret | undefined {
  const target = connectionSecretOf(composite);
  if (!target) return undefined;
  const live = lookup.cached(secrets, target);
  const object = live && isOwnedBy(live, composite) ? live : undefined;
  const source = object ?? formerConnectionSecrets(secrets, composite)[0];
  const others = source && fieldsOfOthers(source, 'data');
  const details = decodeSecret(source);
  return { object, details, othersKeys: Object.keys(details).filter((key) => others?.[`f:${key}`]) };
}
