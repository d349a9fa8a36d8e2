import { Caches, type Client, createLogger, matching, unlessForbidden } from '@leafward/core';
import { contentOf } from '@leafward/definition/revisions';
import { readLive, readOnce, type Source } from '@leafward/inspect/read/sources';
import type { Cluster } from '@leafward/inspect/resolve';
import {
  CRD,
  describe,
  describeRef,
  dig,
  digArray,
  groupOf,
  type KubeObject,
  LABEL,
  type Labels,
  type ObjectRef,
  sameKind,
  selectionOf,
  UserError,
} from '@leafward/model';
import {
  COMPOSITION,
  COMPOSITION_REVISION,
  COMPOSITION_ROLLOUT,
  compositionLabelFor,
  currentRolloutOf,
  historyOf,
  type RolloutState,
  revisionNumberOf,
  rolloutStatesOf,
} from '@leafward/model/api';
import { indexBy } from '@leafward/teardown';
import { firstValueFrom, race, timer } from 'rxjs';
import { type Staging, type Standing, standingOf } from './standing.ts';

const TICK_MS = 1000;

/** The rollout of each Composition that has had one. */
export async function readRollouts(client: Client): Promise<RolloutState[]> {
  if (!(await client.discovery.findServed(COMPOSITION_ROLLOUT))) return [];
  const { objects } = await client.list(COMPOSITION_ROLLOUT);
  return objects.flatMap((record) => currentRolloutOf(record) ?? []);
}

/** Crossplane obeys no CompositionRollout, so a pause or an undo would only seem to work. */
async function assertLeafwards({ client, catalog }: Cluster, composition: KubeObject): Promise<void> {
  const kind = catalog.find(COMPOSITION.parse(composition).spec.compositeTypeRef);
  const name = kind && `${kind.name}.${groupOf(kind)}`;
  const crd = name ? await unlessForbidden(client.get({ ...CRD, name })) : undefined;
  // Only the CRDs that Leafward generates have this field.
  const path = ['schema', 'openAPIV3Schema', 'properties', 'status', 'properties', 'observedGeneration'];
  if (!crd || digArray(crd, 'spec', 'versions').some((version) => dig(version, ...path))) return;
  throw new UserError(
    `Crossplane runs the composites of ${describe(composition)}, and has no rollouts; first run: leafward takeover ${name}`,
  );
}

async function openStaging(cluster: Cluster, source: Source, ref: ObjectRef): Promise<() => Staging> {
  if (!sameKind(ref, COMPOSITION))
    throw new UserError(
      `only a Composition has rollouts, and ${ref.kind} is another kind; name a Composition, as composition/NAME`,
    );
  if (!cluster.catalog.find(COMPOSITION_ROLLOUT))
    throw new UserError('rollouts need Leafward 0.2.0 or later, which has not run in this cluster');
  const { name } = ref;
  const [composition, revisions, record] = await Promise.all([
    source.one(ref),
    source.many(COMPOSITION_REVISION, matching({ [LABEL.compositionName]: compositionLabelFor(name) })),
    source.one({ ...COMPOSITION_ROLLOUT, name }),
  ]);
  for (const found of composition()) await assertLeafwards(cluster, found);
  return () => {
    const [live] = composition();
    if (!live) throw new UserError(`${describeRef(ref)} was not found`);
    return { composition: live, history: historyOf(name, revisions()), record: record()[0] };
  };
}

export const readStaging = async (cluster: Cluster, ref: ObjectRef): Promise<Staging> =>
  (await openStaging(cluster, readOnce(cluster.client), ref))();

/** How the rollout stands: now, after each change, and each second. */
export async function* followRollout(cluster: Cluster, ref: ObjectRef): AsyncGenerator<Standing> {
  const watches = new Caches(cluster.client, createLogger({ level: 'error', format: 'text' })).open();
  try {
    const staging = await openStaging(cluster, readLive(watches), ref);
    for (;;) {
      const next = firstValueFrom(race(watches.changes$, timer(TICK_MS)), { defaultValue: undefined });
      yield standingOf(staging());
      await next;
    }
  } finally {
    watches.close();
  }
}

export type RevisionEntry = Readonly<{
  number: number;
  name: string;
  createdAt?: string;
  labels: Labels;
  /** How many composites have it. Absent if the reader may not list them. */
  composites?: number;
  /** The latest first. A revision that a revert brought back has several. */
  rollouts: readonly RolloutState[];
}>;

async function readComposites({ client, catalog }: Cluster, composition: KubeObject) {
  const kind = catalog.find(COMPOSITION.parse(composition).spec.compositeTypeRef);
  return kind ? (await unlessForbidden(client.list(kind)))?.objects : [];
}

/** The Composition's revisions, newest first. */
export async function readRevisions(cluster: Cluster, ref: ObjectRef): Promise<RevisionEntry[]> {
  const { composition, history, record } = await readStaging(cluster, ref);
  const composites = await readComposites(cluster, composition);
  const users = composites && indexBy(composites, (it) => selectionOf(it).compositionRevisionRef?.name ?? '');
  const rollouts = record ? rolloutStatesOf(record) : [];
  return history.map((revision) => {
    const { name, creationTimestamp } = revision.metadata;
    return {
      number: revisionNumberOf(revision),
      name,
      createdAt: creationTimestamp,
      labels: contentOf(revision).labels,
      composites: users && (users.get(name)?.length ?? 0),
      rollouts: rollouts.filter((rollout) => rollout.revision === name),
    };
  });
}
