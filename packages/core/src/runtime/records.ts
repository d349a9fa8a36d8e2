import {
  describe,
  describeRef,
  digArray,
  digString,
  FINALIZER,
  filterEntries,
  isDeleting,
  type KubeObject,
  LABEL,
  labelOf,
  listSome,
  type Manifest,
  messageOf,
  NAMESPACE,
  once,
  ownersOf,
  refOf,
  sameJson,
  sha256,
  timestamp,
  UserError,
} from '@leafward/model';
import {
  CLUSTER_DELETION_RECORD,
  DELETION_RECORD,
  RECORD_KINDS,
  type RecordCause,
  type RecordedResource,
  type RecordSpec,
} from '@leafward/model/api';
import { decideRecording, type Entry, homeOf, indexBy, isOutdated, type Leaving } from '@leafward/teardown';
import type { Watches } from '../cache/caches.ts';
import type { Indexer } from '../cache/store.ts';
import type { Client } from '../client/client.ts';
import { hasCode, isStale } from '../client/errors.ts';
import type { Logger } from './logger.ts';

/** Why some objects are going. */
export type Occasion = Readonly<{
  action: RecordSpec['action'];
  /** The record's subject, and then the composites and claims above it. */
  lineage: readonly [Manifest, ...Manifest[]];
  /** Asked only if a record is written, so it may read. */
  causeOf(resource: RecordedResource): RecordCause | Promise<RecordCause>;
}>;

/** Keeps a record well below the size that etcd takes. A larger tree gets several. */
const MAX_RESOURCES = 2_000;

type Stored = Readonly<{ object: KubeObject; spec: RecordSpec }>;

const storedOnes = new WeakMap<KubeObject, Stored>();
const stored = (object: KubeObject): Stored =>
  once(storedOnes, object, () => ({ object, spec: DELETION_RECORD.parse(object).spec }));

const byResource: Indexer = (record) =>
  digArray(record, 'spec', 'resources').flatMap((it) => digString(it, 'uid') ?? []);

/** Derived from the UID, so that a retry, or another process, runs into what the first try wrote. */
function nameOf({ kind, metadata }: Manifest, sequence: number): string {
  const stem = `${kind}-${metadata.name}`.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  return `${stem.slice(0, 200).replace(/-$/, '')}-${sha256(`${metadata.uid}/${sequence}`).slice(0, 10)}`;
}

const summaryOf = (resources: readonly RecordedResource[]) =>
  [...indexBy(resources, ({ fate }) => fate)]
    .map(([fate, alike]) => `${fate} ${listSome(alike.map(describeRef))}`)
    .join('; ');

/** Keeps promise P12: nothing is destroyed, archived or let go before a record of it is stored. */
export class Records {
  /** Without watches, as in a command, all is read live. */
  constructor(
    private readonly client: Client,
    private readonly log?: Logger,
    private readonly watches?: Watches,
  ) {}

  /** Resolves once every record is cached. The first write waits for that anyway. */
  async load(): Promise<void> {
    await Promise.all(RECORD_KINDS.map((kind) => this.watches?.synced(kind)));
  }

  /** Resolves once all that matters among the entries is in a record. Where it already is, that takes no request. */
  async keep(leaving: Leaving, occasion: Occasion): Promise<void> {
    if (!leaving.entries.some(({ matters }) => matters)) return;
    try {
      await this.load();
      await this.#keep(leaving, occasion);
    } catch (error) {
      if (isStale(error)) throw error;
      throw new UserError(`the record of this deletion cannot be stored first: ${messageOf(error)}`, {
        cause: error,
      });
    }
  }

  /** What the cached records say of an object. */
  entriesOn(uid: string): RecordedResource[] {
    return this.#cached(uid).flatMap(({ spec }) => spec.resources.filter((it) => it.uid === uid));
  }

  /** For an object that went in another way than was foreseen. */
  async correct(uid: string, fate: RecordedResource['fate']): Promise<void> {
    const isWrong = (it: RecordedResource) => it.uid === uid && it.fate !== 'released' && it.fate !== fate;
    for (const record of this.#cached(uid).filter(({ spec }) => spec.resources.some(isWrong))) {
      await this.#rewrite(
        record,
        record.spec.resources.map((it) => (isWrong(it) ? { ...it, fate } : it)),
      );
    }
  }

  /** Takes objects that a live composite wants again, and what is `beneath` them, out of the records that list them. */
  async withdraw(
    keeper: KubeObject,
    kept: readonly KubeObject[],
    beneath: (object: KubeObject) => Promise<readonly KubeObject[]>,
  ): Promise<void> {
    for (const object of kept) {
      const { uid } = object.metadata;
      for (const record of this.#cached(uid)) {
        if (!isOutdated(record.spec, uid, keeper.metadata.uid)) continue;
        const staying = new Set([object, ...(await beneath(object))].map(({ metadata }) => metadata.uid));
        await this.#rewrite(
          record,
          record.spec.resources.filter((it) => !staying.has(it.uid)),
        );
      }
    }
  }

  async #keep(leaving: Leaving, occasion: Occasion): Promise<void> {
    const [subject] = occasion.lineage;
    const giver = { uid: subject.metadata.uid ?? '', action: occasion.action };
    /** What was read or written here, which the caches may not have yet. */
    const fresh: Stored[] = [];
    const decide = () =>
      decideRecording(leaving, giver, (uid) => {
        const cached = this.#cached(uid).filter((it) => !fresh.some((other) => sameName(it, other)));
        return [...fresh, ...cached];
      });

    // Its owner may have written a record a moment ago, in another process.
    const mayBeCovered = !this.watches || (isDeleting(subject) && ownersOf(subject).length > 0);
    if (mayBeCovered && decide().unrecorded.length > 0) fresh.push(...(await this.#readTree(occasion)));
    for (let sequence = 0; ; sequence++) {
      const { unrecorded, corrections } = decide();
      if (unrecorded.length === 0) {
        for (const [record, resources] of corrections) await this.#rewrite(record, resources);
        return;
      }
      const name = nameOf(subject, sequence);
      if (await this.#isTaken(name, occasion)) continue;
      const first = unrecorded.toSorted((a, b) => Number(b.matters) - Number(a.matters));
      fresh.push(stored(await this.#create(name, first.slice(0, MAX_RESOURCES), occasion)));
    }
  }

  #cached(uid: string): Stored[] {
    const caches = RECORD_KINDS.flatMap((kind) => this.watches?.cache(kind) ?? []);
    return caches.flatMap((cache) => (cache.isSynced ? cache.find(byResource, uid).map(stored) : []));
  }

  async #isTaken(name: string, { lineage }: Occasion): Promise<boolean> {
    const [namespaced, outliving] = await Promise.all(RECORD_KINDS.map((kind) => this.watches?.synced(kind)));
    return !!(namespaced?.get(name, homeOf(lineage).namespace) ?? outliving?.get(name));
  }

  /** The records about the tree that the subject is in. */
  async #readTree({ lineage }: Occasion): Promise<Stored[]> {
    const composite = labelOf(lineage[0], LABEL.composite);
    if (!composite) return [];
    const { namespace } = homeOf(lineage);
    const kinds = namespace ? RECORD_KINDS : [CLUSTER_DELETION_RECORD];
    const selector = { namespace, labelSelector: `${LABEL.composite}=${composite}` };
    const listings = await Promise.all(kinds.map((kind) => this.client.list(kind, selector)));
    return listings.flatMap(({ objects }) => objects.map(stored));
  }

  /** The namespace that is to hold the record, unless that is going, or has since been made anew for someone else. */
  async #namespaceFor({ lineage }: Occasion): Promise<string | undefined> {
    const { namespace: name, namespaceUid } = homeOf(lineage);
    if (!name) return undefined;
    const cache = await this.watches?.synced(NAMESPACE);
    const namespace = cache?.get(name) ?? (await this.client.get({ ...NAMESPACE, name }));
    if (!namespace || isDeleting(namespace)) return undefined;
    const { uid, creationTimestamp = '' } = namespace.metadata;
    const isSame = namespaceUid
      ? uid === namespaceUid
      : lineage.some(({ metadata }) => metadata.namespace === name) ||
        creationTimestamp <= (lineage[0].metadata.creationTimestamp ?? '');
    return isSame ? name : undefined;
  }

  async #create(name: string, entries: readonly Entry[], occasion: Occasion): Promise<KubeObject> {
    const [subject] = occasion.lineage;
    const causes = await Promise.all(
      entries.map(({ resource }) => resource.cause ?? occasion.causeOf(resource)),
    );
    const home = homeOf(occasion.lineage);
    const spec = {
      time: timestamp(),
      action: occasion.action,
      subject: { ...refOf(subject), uid: subject.metadata.uid },
      claim: home.claim,
      cause: causes[0],
      resources: entries.map(({ resource }, i) => ({
        ...resource,
        cause: sameJson(causes[i], causes[0]) ? undefined : causes[i],
      })),
    };
    const labels = filterEntries(
      { [LABEL.composite]: labelOf(subject, LABEL.composite), [LABEL.claimNamespace]: home.namespace },
      (_, value) => value !== undefined,
    ) as Record<string, string>;
    const namespace = await this.#namespaceFor(occasion);
    const inNamespace =
      namespace &&
      (await this.#createOrRead({
        ...kindOf(DELETION_RECORD),
        metadata: { name, namespace, labels, finalizers: [FINALIZER.record] },
        spec,
        // The namespace may have begun to go, or have a quota.
      }).catch((error) => (hasCode(error, 403, 404) ? undefined : Promise.reject(error))));
    return (
      inNamespace ||
      this.#createOrRead({ ...kindOf(CLUSTER_DELETION_RECORD), metadata: { name, labels }, spec })
    );
  }

  async #createOrRead(manifest: Manifest): Promise<KubeObject> {
    try {
      const record = await this.client.create(manifest);
      this.#say('recorded', record);
      return record;
    } catch (error) {
      const earlier = isStale(error) && (await this.client.get(refOf(manifest)));
      if (!earlier) throw error;
      return earlier;
    }
  }

  async #rewrite({ object }: Stored, resources: readonly RecordedResource[]): Promise<void> {
    this.#say('corrected', await this.client.mergePatch(object, { spec: { resources } }));
  }

  #say(verb: string, record: KubeObject): void {
    const { action, subject, claim, cause, resources } = stored(record).spec;
    const what = `${action.toLowerCase()} of ${describeRef(subject)}`;
    this.log?.info(`${verb} the ${what}: ${summaryOf(resources) || 'nothing goes after all'}`, {
      record: describe(record),
      claim: claim && describeRef(claim),
      cause,
      resources,
    });
  }
}

const kindOf = ({ apiVersion, kind }: Readonly<{ apiVersion: string; kind: string }>) => ({
  apiVersion,
  kind,
});

const sameName = (a: Stored, b: Stored) => a.object.metadata.name === b.object.metadata.name;
