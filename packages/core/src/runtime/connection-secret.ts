import {
  ANNOTATION,
  annotationOf,
  CONNECTION_SECRET_TYPE,
  type ConnectionDetails,
  connectionSecretOf,
  controllerOf,
  controllerRefTo,
  describeRef,
  digRecord,
  encodeSecret,
  hasCurrentOwner,
  holdsOn,
  isCopyOfComposed,
  isOwnedBy,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  neededBecause,
  type ObjectRef,
  ownedLabel,
  ownersOf,
  ownersWith,
  refKey,
  SECRET,
  sameJson,
  sameKind,
  timestamp,
  UserError,
} from '@leafward/model';
import type { Cache } from '../cache/cache.ts';
import { byOwnerUid } from '../cache/indexes.ts';
import type { Client } from '../client/client.ts';
import { satisfies } from '../client/drift.ts';
import { isStale } from '../client/errors.ts';
import { disown } from '../client/ownership.ts';
import type { Runtime } from './runtime.ts';

/** Whoever may edit the Secret may write anything there, and a status takes only a time. */
function publishedAt(secret: KubeObject): string | undefined {
  const time = new Date(annotationOf(secret, ANNOTATION.published) ?? '');
  return /^\d{4}-/.test(time.toJSON() ?? '') ? timestamp(time) : undefined;
}

/**
 * The Secrets that Leafward published for this owner under a name that the owner no longer gives. A copy of one
 * carries its labels and its owner, but not its own name in the annotation.
 */
export function formerConnectionSecrets(secrets: Cache, owner: KubeObject): KubeObject[] {
  const target = connectionSecretOf(owner);
  return secrets
    .find(byOwnerUid, owner.metadata.uid)
    .filter((secret) => annotationOf(secret, ANNOTATION.publishedAs) === keyOf(secret))
    .filter((secret) => controllerOf(secret)?.uid === owner.metadata.uid)
    .filter((secret) => !target || refKey(target) !== keyOf(secret));
}

/** Removes them once the new one exists, or if there is to be none. One that is in use or protected stays. */
export async function removeFormerConnectionSecrets({ client }: Runtime, secrets: Cache, owner: KubeObject) {
  const target = connectionSecretOf(owner);
  const current = target && secrets.get(target.name, target.namespace);
  if (target && !(current && isOwnedBy(current, owner))) return;
  for (const secret of formerConnectionSecrets(secrets, owner)) {
    if (holdsOn(secret).length === 0 && !neededBecause(secret)) await client.delete(secret);
  }
}

/**
 * Makes `target` hold exactly these details, owned by `owner` and held against the collector, and removes the
 * owner's former Secrets. `secrets` is the cache of `CONNECTION_SECRETS`. Returns when the details last changed.
 */
export async function publishConnectionSecret(
  runtime: Runtime,
  secrets: Cache,
  owner: KubeObject,
  target: ObjectRef,
  details: ConnectionDetails,
): Promise<string | undefined> {
  const live = secrets.get(target.name, target.namespace);
  const secret = await writeSecret(runtime.client, live, owner, target, encodeSecret(details));
  await removeFormerConnectionSecrets(runtime, secrets, owner);
  return publishedAt(secret);
}

async function writeSecret(
  client: Client,
  cached: KubeObject | undefined,
  owner: KubeObject,
  target: ObjectRef,
  data: Record<string, string>,
): Promise<KubeObject> {
  const { name, namespace } = target;
  const marks = (time = timestamp()) => ({
    labels: ownedLabel(owner),
    annotations: { [ANNOTATION.published]: time, [ANNOTATION.publishedAs]: refKey(target) },
  });
  let live = cached;
  if (!live) {
    const metadata = { name, namespace, ...marks(), ownerReferences: [controllerRefTo(owner)] };
    try {
      return await client.create({ ...SECRET, metadata, type: CONNECTION_SECRET_TYPE, data });
    } catch (error) {
      live = isStale(error) ? await client.get(target) : undefined;
      if (!live) throw error;
    }
  }
  const controller = controllerOf(live);
  // A namesake of the owner is its predecessor, or the owner itself before a restore.
  const mine = !controller || (sameKind(controller, owner) && controller.name === owner.metadata.name);
  if (!mine || live.type !== CONNECTION_SECRET_TYPE) {
    const holder = controller
      ? `belongs to ${controller.kind} ${controller.name}`
      : 'is not a connection secret';
    throw new UserError(`spec.writeConnectionSecretToRef: ${describeRef(target)} exists and ${holder}`);
  }
  const old = digRecord(live, 'data') ?? {};
  const isCurrent = sameJson(old, data);
  const metadata = marks(isCurrent ? publishedAt(live) : undefined);
  if (isCurrent && hasCurrentOwner(live, owner) && satisfies(live.metadata, metadata)) return live;
  const dropped = Object.fromEntries(Object.keys(old).map((key) => [key, null]));
  return client.mergePatch(live, {
    metadata: { ...metadata, ownerReferences: ownersWith(live, owner) },
    data: { ...dropped, ...data },
  });
}

const isOriginal = (secret: KubeObject, owner: KubeObject): boolean =>
  labelOf(secret, LABEL.owned) === owner.metadata.uid && !isCopyOfComposed(secret);

/** One that a ProviderConfig still needs is left to the garbage collector, which its hold keeps off until then. */
async function deleteOnceUnneeded(client: Client, secret: KubeObject): Promise<void> {
  if (!neededBecause(secret)) return void (await client.delete(secret));
  if (!labelOf(secret, LABEL.owned)) return;
  const ownerReferences = ownersOf(secret).map((owner) => ({ ...owner, blockOwnerDeletion: false }));
  await client.mergePatch(secret, { metadata: { ownerReferences, labels: { [LABEL.owned]: null } } });
}

/**
 * The last step of an owner's deletion, since the collector is held off its secrets. `target` is read live
 * if the cache lacks it. A secret that an orphan delete has cut loose only loses its hold.
 */
export async function retireConnectionSecrets(
  { client }: Runtime,
  secrets: Cache,
  owner: KubeObject,
  target: ObjectRef | undefined,
): Promise<void> {
  const owned = secrets.find(byOwnerUid, owner.metadata.uid);
  const unknown = target && !secrets.sawDeleted(target.name, target.namespace);
  const named = unknown
    ? (secrets.get(target.name, target.namespace) ?? (await client.get(target)))
    : undefined;
  for (const secret of new Set([...owned, ...(named ? [named] : [])])) {
    if (isOwnedBy(secret, owner) && isCopyOfComposed(secret)) await disown(client, secret, owner);
    else if (isOwnedBy(secret, owner)) await deleteOnceUnneeded(client, secret);
    else if (!controllerOf(secret) && isOriginal(secret, owner)) await disown(client, secret, owner);
  }
}
