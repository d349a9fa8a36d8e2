import {
  ANNOTATION,
  annotationOf,
  filterEntries,
  finalizersOf,
  isBuiltInKind,
  isRecord,
  type JsonObject,
  type KubeObject,
  type Manifest,
  type OwnerReference,
  ownersOf,
  SECRET,
  sameJson,
  sameKind,
  sha256,
} from '@leafward/model';
import QuickLru from 'quick-lru';
import type { Client } from './client.ts';
import { type Comparison, isInPlace, satisfies, withSelectorsRestored } from './drift.ts';
import { fieldsOwnedBy, MERGED } from './field-owners.ts';
import { upgradeManagedFields } from './managed-fields.ts';
import { withOthersStatus } from './shared-status.ts';

/** The value's structure as text, whatever the order of its fields. */
function outline(value: unknown, leaf: (value: unknown) => string): string {
  if (Array.isArray(value)) return `[${value.map((item) => outline(item, leaf)).join()}]`;
  if (!isRecord(value)) return leaf(value);
  let text = '';
  let separator = '';
  for (const field of Object.keys(value).sort()) {
    const item = value[field];
    if (item === undefined || item === null) continue;
    text += separator + field + outline(item, leaf);
    separator = ',';
  }
  return `{${text}}`;
}

/** What an object records of its last write, as `NAMES.VALUES`. Version 0.1.0 recorded only the names. */
type Digests = Readonly<{ names?: string; values?: string }>;

export function digestsOf(manifest: Manifest, tracked = manifest): Digests {
  const digest = (text: string) => sha256(text).slice(0, 12);
  return {
    names: digest(outline(tracked, () => '')),
    // Tools that hide a Secret's data show its annotations, and a digest would let a password be guessed.
    values: sameKind(manifest, SECRET) ? undefined : digest(outline(manifest, JSON.stringify)),
  };
}

function recordedDigests(object: KubeObject): Digests {
  const [names, values] = annotationOf(object, ANNOTATION.fields)?.split('.') ?? [];
  return { names, values };
}

function compare(object: KubeObject, wanted: Digests): Comparison {
  const { names, values } = recordedDigests(object);
  return {
    isBuiltIn: isBuiltInKind(object),
    sameNames: names === wanted.names,
    sameValues: values !== undefined && values === wanted.values,
  };
}

const digestAnnotation = ({ names, values }: Digests) => ({
  [ANNOTATION.fields]: values ? `${names}.${values}` : (names ?? ''),
});

function withDigests(manifest: Manifest, digests: Digests): Manifest {
  const annotations = { ...manifest.metadata.annotations, ...digestAnnotation(digests) };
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

/** Whether a server-side apply of the manifest is known to change nothing. */
export function isApplied(
  live: KubeObject,
  manifest: Manifest,
  fieldManager: string,
  digests: Digests,
): boolean {
  const comparison = compare(live, digests);
  return comparison.sameNames && isInPlace(live, manifest, fieldsOwnedBy(live, fieldManager), comparison);
}

/** The merge patch for this manifest, or undefined if it is known to change nothing. */
export function planMerge(manifest: Manifest, digests: Digests, live: KubeObject): JsonObject | undefined {
  const owned = fieldsOwnedBy(live, MERGED);
  const wanted = isBuiltInKind(manifest)
    ? (withSelectorsRestored(live, manifest, owned) as Manifest)
    : manifest;
  const recorded = recordedDigests(live);
  const comparison: Comparison = { ...compare(live, digests), merge: 'outsideLists' };
  const hasNewNames = recorded.names !== undefined && !comparison.sameNames;
  // Values cannot show that a field was dropped from an item of a list, or has become null.
  const isMerged = (part: JsonObject, known: Comparison) =>
    !hasNewNames &&
    sameJson(wanted, manifest) &&
    (owned ? isInPlace(live, part, owned, known) : satisfies(live, part));
  if (isMerged(manifest, comparison)) return undefined;

  // An object from before the digests gets only those. Writing its lists again would take out what admission has
  // put in them, which restarts a Deployment, and which a Pod refuses.
  const patch = withSharedLists(withDigests(wanted, digests), live);
  const content = { ...manifest, metadata: undefined };
  const lacksOnlyMetadata =
    !recorded.values &&
    satisfies(live, content) &&
    isMerged(content, { ...comparison, sameNames: true, sameValues: true });
  return lacksOnlyMetadata ? { metadata: patch.metadata } : patch;
}

/** An object as far as a write of its spec could change it. */
const withoutStatus = (object: KubeObject) => ({
  ...object,
  metadata: filterEntries<unknown>(object.metadata, (field) => field !== 'resourceVersion'),
  status: undefined,
});

/**
 * Writes that are skipped when they are known to change nothing, which keeps an idle cluster quiet. That is
 * known from the object alone, so it holds after a restart: the object records digests of what was last written,
 * and the API server records which of those fields nobody has changed since.
 */
export class Writer {
  /** Writes whose result did not look settled, such as one of a field that the server drops. */
  readonly #futile = new QuickLru<string, true>({ maxSize: 20_000 });

  constructor(private readonly client: Client) {}

  /**
   * Server-side apply: creates if `live` is undefined, and drops fields that an earlier apply set. Only a
   * field of `tracked` earns a write merely by coming or going.
   */
  async apply(manifest: Manifest, fieldManager: string, live: KubeObject | undefined, tracked = manifest) {
    const digests = digestsOf(manifest, tracked);
    const isSettled = (object: KubeObject) => isApplied(object, manifest, fieldManager, digests);
    return this.#unlessSettled(live, manifest, isSettled, async () => {
      const isFirstApply =
        live && !(annotationOf(live, ANNOTATION.fields) && fieldsOwnedBy(live, fieldManager));
      const onto = isFirstApply ? await upgradeManagedFields(this.client, live, fieldManager) : live;
      return this.client.apply(withDigests(manifest, digests), fieldManager, onto ?? 'nothing');
    });
  }

  /** Create, or merge patch: fields that the manifest no longer sets stay, unless they are inside a list. */
  async merge(manifest: Manifest, live: KubeObject | undefined): Promise<KubeObject> {
    const digests = digestsOf(manifest);
    const patchFor = (object: KubeObject) => planMerge(manifest, digests, object);
    return this.#unlessSettled(
      live,
      manifest,
      (object) => !patchFor(object),
      () =>
        live
          ? this.client.mergePatch(live, patchFor(live) ?? {})
          : this.client.create(withDigests(manifest, digests)),
    );
  }

  /** Replaces the status, but for what other managers own. Fails if the object has changed since it was read. */
  async status(live: KubeObject, own: JsonObject): Promise<KubeObject> {
    const status = withOthersStatus(live, own);
    const write = () =>
      this.client.jsonPatch(
        live,
        [
          { op: 'replace', path: '/metadata/resourceVersion', value: live.metadata.resourceVersion },
          { op: 'add', path: '/status', value: status },
        ],
        'status',
      );
    return this.#unlessSettled(live, { status }, (object) => sameJson(object.status, status), write);
  }

  async #unlessSettled(
    live: KubeObject | undefined,
    wanted: JsonObject,
    isSettled: (object: KubeObject) => boolean,
    write: () => Promise<KubeObject>,
  ): Promise<KubeObject> {
    const attempt = (object: KubeObject) =>
      sha256(outline([wanted.status ? object : withoutStatus(object), wanted], JSON.stringify));
    if (live && (isSettled(live) || this.#futile.has(attempt(live)))) return live;
    const written = await write();
    if (!isSettled(written)) this.#futile.set(attempt(written), true);
    return written;
  }
}
