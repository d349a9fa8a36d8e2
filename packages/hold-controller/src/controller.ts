import { CONNECTION_SECRETS, type Runtime, type ServedApis } from '@leafward/core';
import { NAMESPACE, SECRET } from '@leafward/model';
import { Cascade } from './deletes/cascade.ts';
import { emptyStalledNamespaces } from './deletes/namespaces.ts';
import { replayCollectorsDeletes } from './deletes/replay.ts';
import { sweepOrphans } from './deletes/sweep.ts';
import { Holds } from './engine/holds.ts';
import { Ledger } from './observe/ledger.ts';
import { Lineage } from './observe/lineage.ts';
import { Observer } from './observe/observer.ts';
import { holdDefinitions } from './reasons/definitions.ts';
import { runGuards } from './reasons/guards.ts';
import { type ProtectionOptions, protect } from './reasons/protection.ts';
import { runUsages } from './reasons/usages.ts';
import { holdWhatIsUsed, type Uses } from './reasons/uses.ts';

export type HoldOptions = Readonly<{
  /** False beside Crossplane, which runs its own Usages. */
  usages: boolean;
  /** Leafward's own managed resources, where this process runs them. */
  managed?: Uses & ProtectionOptions;
}>;

const NO_MANAGED = { kinds: [], configKinds: [], uses: () => [], isProtectedByDefault: () => false };

/** A shard looks after the trees of its own XRDs. Usages and guards are the unsharded process's. */
export async function startHoldController(
  runtime: Runtime,
  apis: ServedApis,
  options: HoldOptions,
): Promise<void> {
  const { shard, xrdKinds } = apis.serving;
  const { managed = NO_MANAGED } = options;
  const usages = options.usages && !shard;
  const observer = new Observer(runtime);
  const ledger = await Ledger.load(runtime, observer, apis);

  // Nothing below awaits, so that every part is listening before the first object arrives.
  const lineage = new Lineage(observer, apis, managed.kinds);
  const holds = new Holds(runtime, observer, ledger, { shard, setsInUseLabel: usages });
  const context = { runtime, observer, lineage, holds, cascade: new Cascade(runtime, observer, holds) };
  for (const kind of [NAMESPACE, ...xrdKinds]) void observer.watch(context, kind);
  void observer.watch(context, SECRET, CONNECTION_SECRETS);
  ledger.start(apis);

  holdDefinitions(context, apis, ledger, protect(context, managed));
  holdWhatIsUsed(context, managed);
  if (usages) runUsages(context);
  if (!shard) runGuards(context);

  emptyStalledNamespaces(context);
  replayCollectorsDeletes(context);
  sweepOrphans(context, apis);
}
