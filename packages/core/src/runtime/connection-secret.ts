import {
  ANNOTATION,
  annotationOf,
  CONNECTION_SECRET_TYPE,
  type ConnectionDetails,
  controllerOf,
  controllerRefTo,
  describeRef,
  digRecord,
  encodeSecret,
  isOwnedBy,
  type KubeObject,
  LABEL,
  labelOf,
  type ObjectRef,
  ownedLabel,
  ownersOf,
  SECRET,
  sameJson,
  sameKind,
  timestamp,
  UserError,
} from '@leafward/model';
import type { Cache } from '../cache/cache.ts';
import { byOwnerUid } from '../cache/indexes.ts';
import { isStale } from '../client/errors.ts';
import { disown } from '../client/ownership.ts';
import type { Runtime } from './runtime.ts';

/** Whoever may edit the Secret may write anything there, and a status takes only a time. */
function publishedAt(secret: KubeObject): string | undefined {
  const time = new Date(annotationOf(secret, ANNOTATION.published) ?? '');
  return /^\d{4}-/.test(time.toJSON() ?? '') ? timestamp(time) : undefined;
}

/**
 * Makes `target` hold exactly these details, owned by `owner` and held against the collector. `secrets` is
 * the cache of `CONNECTION_SECRETS`. Returns when Leafward last wrote it, if it has.
 */
export async function publishConnectionSecret(
  { client }: Runtime,
  secrets: Cache,
  owner: KubeObject,
  target: ObjectRef,
  details: ConnectionDetails,
): Promise<string | undefined> {
  const { name, namespace } = target;
  const data = encodeSecret(details);
  const now = timestamp();
  const marks = { labels: ownedLabel(owner), annotations: { [ANNOTATION.published]: now } };
  let live = secrets.get(name, namespace);
  if (!live) {
    const metadata = { name, namespace, ...marks, ownerReferences: [controllerRefTo(owner)] };
    try {
      await client.create({ ...SECRET, metadata, type: CONNECTION_SECRET_TYPE, data });
      return now;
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
  if (isOwnedBy(live, owner) && labelOf(live, LABEL.owned) && sameJson(old, data)) return publishedAt(live);
  const ownerReferences = [...ownersOf(live).filter((other) => other !== controller), controllerRefTo(owner)];
  const dropped = Object.fromEntries(Object.keys(old).map((key) => [key, null]));
  await client.mergePatch(live, { metadata: { ...marks, ownerReferences }, data: { ...dropped, ...data } });
  return now;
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
    if (isOwnedBy(secret, owner)) await client.delete(secret);
    else if (!controllerOf(secret)) await disown(client, secret, owner);
  }
}
