import type { ApiResource } from '@leafward/core';
import {
  CRD,
  groupKindOf,
  groupOf,
  type Kind,
  type KubeObject,
  LABEL,
  labelOf,
  type ObjectRef,
  once,
  ownersOf,
  refKey,
  sameJson,
  sameKind,
} from '@leafward/model';
import {
  CLAIM_ANCHOR,
  COMPOSITION_REVISION,
  DELETION_GUARD,
  FUNCTION,
  isPackage,
  PROVIDER,
  PROVIDER_REVISION,
  TWIN_XRD,
  USAGE_KINDS,
  XRD,
} from '@leafward/model/api';
import {
  functionsCalledBy,
  indexBy,
  kindsDefinedBy,
  Snapshot,
  sameItems,
  type UnreadableKind,
} from '@leafward/teardown';
import pMap from 'p-map';
import type { Cluster } from '../resolve.ts';
import { cachedKeyOf } from './cached-key.ts';
import { follow } from './follow.ts';
import { KindReader, type Wanted } from './kind-reader.ts';
import { contentListingsFor, type Listing, listingsFor, neighboursOf, refsFrom } from './needs.ts';
import { readOnce, type Source } from './sources.ts';
import { explainUnserved } from './unserved.ts';

export type Scope = Readonly<{
  roots: readonly ObjectRef[];
  /** Whether to read what is in this namespace, or of this XRD or CRD. It is asked of roots and of what is composed. */
  opens(object: KubeObject): boolean;
}>;

const ALWAYS_LISTED: readonly Kind[] = [...USAGE_KINDS, DELETION_GUARD, XRD, TWIN_XRD];
const CONCURRENCY = 8;

/** Reads outward from some objects, one step of relations at a time, and never reads anything twice. */
export class Surveyor {
  readonly #readers = new Map<string, KindReader>();
  /** By `Kind.group`: the kinds that are referred to and not served, and the keys of those references. */
  readonly #unserved = new Map<string, Readonly<{ fault?: UnreadableKind; keys: readonly string[] }>>();

  #last?: Readonly<{ read: readonly (readonly KubeObject[])[]; gaps: unknown; snapshot: Snapshot }>;

  constructor(
    private readonly cluster: Cluster,
    private readonly source: Source,
  ) {}

  /** What a caller reads through it is part of the next snapshot. */
  readerOf(kind: ApiResource): KindReader {
    return once(this.#readers, groupKindOf(kind), () => new KindReader(this.source, kind));
  }

  /** A kind that could not be read the last time may be back. */
  forgetFaults(): void {
    this.#unserved.clear();
    for (const [groupKind, { fault }] of this.#readers) if (fault) this.#readers.delete(groupKind);
  }

  async survey({ roots, opens }: Scope): Promise<Snapshot> {
    const { catalog } = this.cluster;
    const rootKeys = new Set(roots.map(refKey));
    const isAskedFor = (object: KubeObject) =>
      (rootKeys.has(cachedKeyOf(object)) || labelOf(object, LABEL.composite) !== undefined) && opens(object);
    const reached = new Set<string>();
    // Only its composites tell whether a revision still calls a Function.
    const mayBeCaller = (object: KubeObject) =>
      sameKind(object, COMPOSITION_REVISION) &&
      functionsCalledBy(object).some((name) => reached.has(refKey({ ...FUNCTION, name })));
    // A package holds the instances of the kinds that it has installed.
    const isOpened = (object: KubeObject) =>
      isAskedFor(object) ||
      mayBeCaller(object) ||
      (kindsDefinedBy(object).length > 0 &&
        ownersOf(object)
          .filter(isPackage)
          .flatMap((owner) => snapshot.get(owner) ?? [])
          .some(isAskedFor));

    this.forgetFaults();
    await this.#byKind(ALWAYS_LISTED, (reader) => reader.list([undefined], roots[0]?.namespace));
    await this.#get(roots);
    let snapshot = this.#snapshot();
    let found = roots.map((ref) => snapshot.get(ref));
    for (;;) {
      const frontier = [...new Set(found)].flatMap((object) =>
        object && !reached.has(cachedKeyOf(object)) ? [object] : [],
      );
      if (frontier.length === 0) return snapshot;
      for (const object of frontier) reached.add(cachedKeyOf(object));
      const opened = frontier.filter(isOpened);
      const listings: Listing[] = [
        ...frontier.flatMap((object) => listingsFor(catalog, object)),
        ...opened.flatMap((object) => contentListingsFor(catalog, object)),
      ];
      await this.#byKind(listings, (reader, wanted) => reader.list(wanted.map(({ namespace }) => namespace)));
      await this.#get(frontier.flatMap(refsFrom));
      snapshot = this.#snapshot();
      found = [
        ...frontier.flatMap((object) => neighboursOf(snapshot, object)),
        ...opened.flatMap((object) => snapshot.contentsOf(object)),
      ];
    }
  }

  async #get(refs: readonly Wanted[]): Promise<void> {
    const { client, catalog } = this.cluster;
    await this.#byKind(refs, (reader, wanted) => reader.get(wanted));
    for (const [groupKind, ofKind] of indexBy(refs, groupKindOf)) {
      const cause = ofKind[0] && !catalog.find(ofKind[0]) && (await explainUnserved(client, ofKind[0]));
      if (!cause) continue;
      const keys = [...(this.#unserved.get(groupKind)?.keys ?? []), ...ofKind.map(refKey)];
      this.#unserved.set(groupKind, { fault: cause === 'forbidden' ? undefined : cause, keys });
    }
  }

  async #byKind<Item extends Kind>(
    items: readonly Item[],
    read: (reader: KindReader, items: Item[]) => Promise<void>,
  ) {
    const readKind = async (ofKind: Item[]) => {
      const served = ofKind[0] && this.cluster.catalog.find(ofKind[0]);
      if (served) await read(this.readerOf(served), ofKind);
    };
    await pMap(indexBy(items, groupKindOf).values(), readKind, { concurrency: CONCURRENCY });
  }

  #snapshot(): Snapshot {
    const readers = [...this.#readers.values()];
    const read = readers.map((reader) => reader.objects).filter(({ length }) => length > 0);
    const unserved = [...this.#unserved.values()];
    const unreadable = readers.flatMap(({ fault: message, kind: { apiVersion, kind, name, namespaced } }) => {
      const definition = { ...CRD, name: `${name}.${groupOf({ apiVersion })}` };
      // Of the usual causes, only a conversion webhook is certain to belong to a CRD.
      return message
        ? [
            {
              apiVersion,
              kind,
              namespaced,
              message,
              definition: /conversion/.test(message) ? definition : undefined,
            },
          ]
        : [];
    });
    // Few may list revisions, and without a package they only tell whether a provider runs.
    const isNeeded = (kind: Kind) =>
      !sameKind(kind, PROVIDER_REVISION) || this.#readers.has(groupKindOf(PROVIDER));
    const gaps = {
      hidden: [...readers.flatMap(({ hidden }) => [...hidden]), ...unserved.flatMap(({ keys }) => keys)],
      unreadable: [...unreadable, ...unserved.flatMap(({ fault }) => fault ?? [])],
      unlisted: [
        ...new Set(
          readers.filter(({ isUnlisted, kind }) => isUnlisted && isNeeded(kind)).map(({ kind }) => kind.name),
        ),
      ],
      hasLeafward: this.cluster.catalog.find(CLAIM_ANCHOR) !== undefined,
    };
    // Most steps read nothing new, and a snapshot keeps what it has worked out.
    const last = this.#last;
    if (last && sameItems(read, last.read) && sameJson(gaps, last.gaps)) return last.snapshot;
    const objects = ([] as KubeObject[]).concat(...read);
    const snapshot = new Snapshot({ ...gaps, objects, hidden: new Set(gaps.hidden) });
    this.#last = { read, gaps, snapshot };
    return snapshot;
  }
}

export const survey = (cluster: Cluster, scope: Scope): Promise<Snapshot> =>
  new Surveyor(cluster, readOnce(cluster.client)).survey(scope);

/** A snapshot now, after each burst of changes, and each second. All but the first come from watches. */
export const surveyLive = (cluster: Cluster, scope: Scope): AsyncGenerator<Snapshot> =>
  follow(cluster.client, { frameMs: 100, tickMs: 1000 }, (source) => {
    const surveyor = new Surveyor(cluster, source);
    return () => surveyor.survey(scope);
  });
