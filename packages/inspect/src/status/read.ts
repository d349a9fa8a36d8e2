import { type ApiResource, hasCode } from '@leafward/core';
import {
  groupOf,
  type KubeObject,
  LABEL,
  listSome,
  messageOf,
  NAMESPACE,
  refOf,
  sameJson,
  UserError,
} from '@leafward/model';
import { COMPOSITION_ROLLOUT } from '@leafward/model/api';
import { isProviderConfig, isXrd, Snapshot, type UnreadableKind } from '@leafward/teardown';
import { Catalog } from '../catalog.ts';
import { each } from '../each.ts';
import { follow } from '../read/follow.ts';
import { readOnce, type Source } from '../read/sources.ts';
import { Surveyor } from '../read/survey.ts';
import type { Cluster } from '../resolve.ts';
import type { Spell } from '../spell.ts';
import { decideStatus } from './decide.ts';
import type { StatusDocument, StatusQuery } from './document.ts';
import { type Absences, readAbsences } from './leaders.ts';
import { branchesOf, isServed, needsLook } from './members.ts';

const CATALOG_TTL_MS = 10_000;

const isIn = (kind: ApiResource, ...categories: string[]) =>
  kind.categories?.some((category) => categories.includes(category)) ?? false;

type Listing = Readonly<{ kind: ApiResource; namespace?: string; labels: readonly string[] }>;

/**
 * Where to look for members. What a composite of Leafward's owns is read only if that reports trouble. Any other
 * managed resource may stand alone, or have been left behind, as Crossplane's are by a background delete.
 */
function listingsOf(kinds: readonly ApiResource[], { namespace, selector }: StatusQuery): Listing[] {
  return kinds
    .filter((kind) => isIn(kind, 'claim', 'composite', 'released', 'managed'))
    .map((kind) => ({
      kind,
      namespace: kind.namespaced ? namespace : undefined,
      labels: [
        ...(selector ? [selector] : []),
        ...(namespace && !kind.namespaced ? [`${LABEL.claimNamespace}=${namespace}`] : []),
        ...(isIn(kind, 'managed') ? [`!${LABEL.owned}`] : []),
      ],
    }));
}

/** What members rest on. The state of XRDs and packages is no one namespace's business. */
const platformListingsOf = (kinds: readonly ApiResource[], { namespace, selector }: StatusQuery): Listing[] =>
  kinds
    .filter(
      (kind) =>
        kind.kind === COMPOSITION_ROLLOUT.kind ||
        (!namespace && !selector && (isXrd(kind) || isIn(kind, 'pkg'))),
    )
    .map((kind) => ({ kind, labels: [] }));

type Listed = Readonly<{ objects: KubeObject[]; forbidden: ApiResource[]; unreadable: UnreadableKind[] }>;

async function readListings(surveyor: Surveyor, listings: readonly Listing[]): Promise<Listed> {
  const results = await each(listings, async ({ kind, namespace, labels }) => {
    const reader = surveyor.readerOf(kind);
    const objects = await reader.select(namespace, labels.join() || undefined);
    return { kind, objects, fault: reader.fault };
  });
  return {
    objects: results.flatMap(({ objects }) => objects ?? []),
    forbidden: results.flatMap(({ kind, objects, fault }) => (objects || fault ? [] : [kind])),
    unreadable: results.flatMap(({ kind: { apiVersion, kind, namespaced }, fault: message }) =>
      message ? [{ apiVersion, kind, namespaced, message }] : [],
    ),
  };
}

/** An answer that leaves something out says so, and one that could see nothing is no answer. */
function notesOn(listings: readonly Listing[], { forbidden }: Listed, { namespace }: StatusQuery): string[] {
  if (forbidden.length === 0) return [];
  if (forbidden.length === listings.length) {
    const where = namespace ? `in the namespace ${namespace}` : 'in all namespaces';
    throw new UserError(`you may not list any kind of claim, composite or managed resource ${where}`);
  }
  // A claim and a provider's resource often share a plural.
  const names = forbidden.map((kind) => `${kind.name}.${groupOf(kind)}`);
  return [`You may not list ${listSome(names)}, so this leaves those out.`];
}

const NO_LEASES = 'You may not list Leases, so this cannot tell whether Leafward is running.';

function statusReader(cluster: Cluster, query: StatusQuery, spell: Spell, source: Source) {
  const surveyor = new Surveyor(cluster, source);
  return async (absences: Absences | undefined): Promise<StatusDocument> => {
    surveyor.forgetFaults();
    const kinds = cluster.catalog.preferred();
    const listings = listingsOf(kinds, query);
    const [listed, platform] = await Promise.all([
      readListings(surveyor, listings),
      readListings(surveyor, platformListingsOf(kinds, query)),
    ]);
    const notes = notesOn(listings, listed, query);
    const surface = new Snapshot({
      objects: listed.objects,
      hidden: new Set(),
      unlisted: [],
      hasLeafward: true,
    });
    const branches = branchesOf(surface);
    const suspects = branches.filter((branch) => needsLook(surface, branch)).map(({ top }) => top);
    const snapshot =
      suspects.length > 0
        ? await surveyor.survey({ roots: suspects.map(refOf), opens: () => false })
        : surface;
    const configKinds = kinds.filter(isProviderConfig);
    const { unreadable } = listed;
    const fleet = { branches, suspects, snapshot, platform: platform.objects, unreadable, configKinds };
    if (!absences && branches.some(({ top }) => isServed(snapshot, top))) notes.push(NO_LEASES);
    return { ...decideStatus({ ...fleet, absences, now: Date.now() }, spell), notes };
  };
}

/** A mistyped name must not pass a check. Whoever may not read namespaces cannot be told. */
async function assertExists({ client }: Cluster, name: string): Promise<void> {
  const found = await client
    .get({ ...NAMESPACE, name })
    .catch((error) => hasCode(error, 403) || Promise.reject(error));
  if (!found) throw new UserError(`the cluster has no namespace ${name}`);
}

export async function readStatus(
  cluster: Cluster,
  query: StatusQuery,
  spell: Spell,
): Promise<StatusDocument> {
  const status = await statusReader(
    cluster,
    query,
    spell,
    readOnce(cluster.client),
  )(await readAbsences(cluster));
  if (query.namespace && status.members.length === 0) await assertExists(cluster, query.namespace);
  return status;
}

/** The status now, after each change and every few seconds. One that says the same as the last is the same object. */
export async function* followStatus(
  { client, catalog }: Cluster,
  query: StatusQuery,
  spell: Spell,
  signal?: AbortSignal,
): AsyncGenerator<StatusDocument> {
  const cluster = { client, catalog };
  let loadedAt = Date.now();
  let lost: string[] = [];
  let absences = await readAbsences(cluster);

  // Kinds come and go. And watches wait quietly for a cluster that is gone, so only a request shows that.
  async function refresh() {
    loadedAt = Date.now();
    try {
      cluster.catalog = await Catalog.load(client);
      absences = await readAbsences(cluster);
      lost = [];
    } catch (error) {
      lost = [`This is out of date, since the cluster does not answer: ${messageOf(error)}`];
    }
  }

  const pace = { frameMs: 250, tickMs: 5_000, signal };
  let last: StatusDocument | undefined;
  function prepare(source: Source) {
    const read = statusReader(cluster, query, spell, source);
    return () => read(absences);
  }
  for await (const status of follow(client, pace, prepare)) {
    const document = { ...status, notes: [...lost, ...status.notes] };
    last = last && sameJson(document, last) ? last : document;
    yield last;
    if (Date.now() - loadedAt >= CATALOG_TTL_MS) void refresh();
  }
}
