import {
  ANNOTATION,
  annotationOf,
  dig,
  finalizersOf,
  isRecord,
  type JsonObject,
  type KubeObject,
  type Manifest,
  type OwnerReference,
  ownersOf,
  sameJson,
  sha256,
} from '@leafward/model';
import QuickLru from 'quick-lru';
import type { Client } from './client.ts';
import { upgradeManagedFields } from './managed-fields.ts';

/** Lists that several writers share, in any order. */
const SHARED_LISTS = new Set(['finalizers', 'ownerReferences']);

/** Whether `live` already has everything that `wanted` says. Null and empty values ask for nothing. */
export function satisfies(live: unknown, wanted: unknown, field = ''): boolean {
  if (wanted === undefined || wanted === null) return true;
  if (isRecord(wanted)) {
    return Object.entries(wanted).every(([name, value]) => satisfies(dig(live, name), value, name));
  }
  if (!Array.isArray(wanted)) return live === wanted;
  const items: readonly unknown[] = Array.isArray(live) ? live : [];
  return SHARED_LISTS.has(field)
    ? wanted.every((item) => items.some((candidate) => satisfies(candidate, item)))
    : wanted.length === items.length && wanted.every((item, i) => satisfies(items[i], item));
}

function shapeOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(shapeOf).join()}]`;
  if (!isRecord(value)) return '';
  const fields = Object.keys(value).filter((field) => value[field] !== undefined && value[field] !== null);
  return `{${fields.sort().map((field) => field + shapeOf(value[field]))}}`;
}

/** Comparing values cannot show that a field is no longer wanted. A digest of the field names can. */
export function withFieldsDigest(manifest: Manifest, tracked: Manifest = manifest): Manifest {
  const digest = sha256(shapeOf(tracked)).slice(0, 12);
  const annotations = { ...manifest.metadata.annotations, [ANNOTATION.fields]: digest };
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}

/** A merge patch replaces a list whole, so it has to repeat what others have put there. */
function withSharedLists(manifest: Manifest, live: KubeObject): Manifest {
  const { finalizers, ownerReferences: owners } = manifest.metadata;
  const isReplaced = (old: OwnerReference) =>
    owners?.some(({ uid, controller }) => uid === old.uid || (controller && old.controller));
  const metadata = {
    ...manifest.metadata,
    finalizers: finalizers ? [...new Set([...finalizersOf(live), ...finalizers])] : undefined,
    ownerReferences: owners && [...ownersOf(live).filter((old) => !isReplaced(old)), ...owners],
  };
  return { ...manifest, metadata };
}

/** Writes that are skipped when they would change nothing, which is what keeps an idle cluster quiet. */
export class Writer {
  /** Writes that the server accepted but stored differently (pruned, defaulted, normalised). */
  readonly #futile = new QuickLru<string, true>({ maxSize: 20_000 });

  constructor(private readonly client: Client) {}

  /**
   * Server-side apply: creates if `live` is undefined, and drops fields that an earlier apply set. Only a
   * field of `tracked` earns a write merely by coming or going.
   */
  async apply(manifest: Manifest, fieldManager: string, live: KubeObject | undefined, tracked = manifest) {
    const wanted = withFieldsDigest(manifest, tracked);
    return this.#unlessSettled(
      live,
      wanted,
      (object) => satisfies(object, wanted),
      async () => {
        const isFirstApply = live && !annotationOf(live, ANNOTATION.fields);
        const onto = isFirstApply ? await upgradeManagedFields(this.client, live, fieldManager) : live;
        return this.client.apply(wanted, fieldManager, onto ?? 'nothing');
      },
    );
  }

  /** Create, or merge patch: fields that the manifest no longer sets stay. */
  async merge(manifest: Manifest, live: KubeObject | undefined): Promise<KubeObject> {
    return this.#unlessSettled(
      live,
      manifest,
      (object) => satisfies(object, manifest),
      () =>
        live ? this.client.mergePatch(live, withSharedLists(manifest, live)) : this.client.create(manifest),
    );
  }

  /** Replaces the whole status, unless the object has changed since it was read. */
  async status(live: KubeObject, status: JsonObject): Promise<KubeObject> {
    const write = () =>
      this.client.jsonPatch(
        live,
        [
          { op: 'replace', path: '/metadata/resourceVersion', value: live.metadata.resourceVersion },
          { op: 'add', path: '/status', value: status },
        ],
        'status',
      );
    return this.#unlessSettled(live, status, (object) => sameJson(object.status, status), write);
  }

  async #unlessSettled(
    live: KubeObject | undefined,
    wanted: unknown,
    isSettled: (object: KubeObject) => boolean,
    write: () => Promise<KubeObject>,
  ): Promise<KubeObject> {
    const attempt = ({ metadata }: KubeObject) =>
      sha256(`${metadata.uid} ${metadata.resourceVersion} ${JSON.stringify(wanted)}`);
    if (live && (isSettled(live) || this.#futile.has(attempt(live)))) return live;
    const written = await write();
    if (!isSettled(written)) this.#futile.set(attempt(written), true);
    return written;
  }
}
