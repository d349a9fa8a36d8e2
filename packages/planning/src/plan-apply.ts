import { type Located, readManifests } from '@leafward/authoring/files/manifests';
import { Client } from '@leafward/core';
import { createComposer, type FunctionOptions } from '@leafward/functions';
import type { Cluster } from '@leafward/inspect/resolve';
import { counted, keyOf, once, refKey, UserError } from '@leafward/model';
import { KnownKinds } from './cluster/kinds.ts';
import { Listings } from './cluster/listings.ts';
import { planDeletes, refsOf } from './deletes.ts';
import { type ChangePlan, documentOf, type Findings } from './document.ts';
import { readConfiguration, readInputs } from './files/inputs.ts';
import { changesOfFiles, changesOfTree } from './report/changes.ts';
import { grouped } from './report/groups.ts';
import { simulate } from './simulate/run.ts';
import type { Setting } from './simulate/simulation.ts';
import { DryRuns } from './writes/dry-runs.ts';

export type ApplyOptions = Pick<FunctionOptions, 'functions' | 'packages'> &
  Pick<Setting, 'onProgress'> &
  Readonly<{
    paths: readonly string[];
    /** An earlier set of files. What only that has is deleted. */
    pruneFrom?: readonly string[];
    namespace?: string;
    /** As the controller runs. */
    prune?: Setting['prune'];
    dryRunEach?: boolean;
  }>;

/** `deleted` has the keys of what goes, and is therefore not changed first. */
async function follow(
  setting: Setting,
  inputs: readonly Located[],
  deleted: ReadonlySet<string>,
): Promise<Findings> {
  const first = await simulate(setting, inputs, 1);
  const shared = setting.dryRuns.shared.size;
  const unsure = [...first.trees].filter(
    ([, { mayVary, members }]) =>
      mayVary || [...members.keys()].some((key) => !first.world.storedOf(first.world.at(key))),
  );
  const second =
    unsure.length > 0 ? await simulate(setting, inputs, 2, new Set(unsure.map(([root]) => root))) : undefined;
  const trees = [...first.trees].flatMap(([root, tree]) =>
    deleted.has(root) ? [] : { tree: changesOfTree(first, second, tree), names: [...tree.names] },
  );
  const sharing = `the dry run of an equal write in the same namespace stands for ${counted(shared, 'other')}. If admission goes by names, add --dry-run-each`;
  return {
    objects: changesOfFiles(first),
    groups: grouped(trees.filter(({ tree }) => tree.changes.length > 0)),
    skipped: [...first.skipped.values()],
    incomplete: first.incomplete.list(),
    warnings: [...first.warnings.list(), ...(shared > 0 ? [sharing] : [])],
  };
}

/** What applying the files would do. It reads and dry-runs with the user's rights, and stores nothing. */
export async function planApply(cluster: Cluster, options: ApplyOptions): Promise<ChangePlan> {
  const { paths, pruneFrom = [], namespace, functions, packages, onProgress } = options;
  const { transport } = cluster.client;
  const inputs = await readInputs(cluster, paths, namespace);
  if (inputs.length === 0 && pruneFrom.length === 0)
    throw new UserError(`${paths.join(', ')}: holds no objects`);
  const kept = new Set(inputs.map(({ object }) => keyOf(object)));
  const dropped = refsOf(cluster, pruneFrom.flatMap(readManifests), namespace).filter(
    (it) => !kept.has(refKey(it)),
  );

  const client = new Client(transport, new KnownKinds(cluster));
  const namespaces = [
    namespace ?? transport.endpoint.namespace,
    ...inputs.flatMap(({ object }) => object.metadata.namespace ?? []),
  ];
  const listings = new Listings(client, [...new Set(namespaces)]);
  const configurations = new Map<string, ReturnType<typeof readConfiguration>>();
  const composer = await createComposer({ functions, packages });
  const setting: Setting = {
    cluster,
    listings,
    dryRuns: new DryRuns(client, listings, options.dryRunEach ?? false),
    composer,
    prune: options.prune ?? 'safe',
    readConfiguration: (image) => once(configurations, image, () => readConfiguration(image)),
    onProgress,
  };
  const [applies, deletes] = await Promise.all([
    follow(setting, inputs, new Set(dropped.map(refKey))),
    planDeletes(cluster, dropped),
  ]).finally(composer.close);

  return documentOf(transport.endpoint, {
    objects: [...(deletes.objects ?? []), ...applies.objects],
    groups: [...(deletes.groups ?? []), ...applies.groups],
    skipped: applies.skipped,
    incomplete: [...applies.incomplete, ...(deletes.incomplete ?? [])],
    warnings: [...applies.warnings, ...(deletes.warnings ?? [])],
  });
}
