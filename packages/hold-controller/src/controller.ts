import { CONNECTION_SECRETS, type Runtime, type ServedApis } from '@leafward/core';
import { type Kind, type KubeObject, NAMESPACE, SECRET } from '@leafward/model';
import { RELEASED_KINDS } from '@leafward/model/api';
import { startDefinitionHolds } from './definitions/controller.ts';
import { Cascade } from './deletes/cascade.ts';
import { emptyStalledNamespaces } from './deletes/namespaces.ts';
import { startReplayController } from './deletes/replay.ts';
import { startGuardController } from './guards/controller.ts';
import { Holds } from './marks/holds.ts';
import { Ledger } from './marks/ledger.ts';
import { startNeedsController } from './needs/controller.ts';
import { Lineage } from './observe/lineage.ts';
import { Observer } from './observe/observer.ts';
import { watchServedKinds } from './observe/served-kinds.ts';
import { protectNamespaces } from './protection/namespaces.ts';
import { holdNamespacesOfSteps } from './protection/steps.ts';
import { protectTrees } from './protection/trees.ts';
import { startSweepController } from './sweep/controller.ts';
import { startUsageController } from './usages/controller.ts';

export type HoldOptions = Readonly<{
  /** False beside Crossplane, which runs its own Usages. */
  usages: boolean;
  /** Leafward's own managed resources, where this process runs them. */
  managed?: Readonly<{ kinds: readonly Kind[]; isProtectedByDefault(object: KubeObject): boolean }>;
}>;

/**
 * "X is held while Y exists." Each reason for a hold has a controller that says what it wants held, and `Holds`
 * writes the sum onto the objects. A shard looks after the trees of its own XRDs, and nothing else.
 */
export async function startHoldControllers(
  runtime: Runtime,
  apis: ServedApis,
  options: HoldOptions,
): Promise<Holds> {
  const { shard, xrdKinds } = apis.serving;
  const { kinds: managedKinds = [], isProtectedByDefault = () => false } = options.managed ?? {};
  const usages = options.usages && !shard;
  const observer = new Observer(runtime);
  const ledger = await Ledger.load(runtime, observer, apis);

  // Nothing below awaits, so that every part is listening before the first object arrives.
  const lineage = new Lineage(observer, apis, managedKinds);
  const holds = new Holds(runtime, observer, lineage, ledger, { shard, setsInUseLabel: usages });
  const context = { runtime, observer, lineage, holds, cascade: new Cascade(runtime, observer, holds) };
  const servedKinds$ = watchServedKinds(runtime);
  for (const kind of [NAMESPACE, ...RELEASED_KINDS, ...xrdKinds, ...managedKinds])
    void observer.watch(context, kind);
  void observer.watch(context, SECRET, CONNECTION_SECRETS);
  ledger.start(apis);

  protectTrees(context, apis, isProtectedByDefault);
  if (!shard) protectNamespaces(context, servedKinds$);
  holdNamespacesOfSteps(context, apis);
  startDefinitionHolds(context, apis);
  startNeedsController(context, servedKinds$);
  if (usages) startUsageController(context);
  if (!shard) startGuardController(context);

  emptyStalledNamespaces(context);
  startReplayController(context);
  startSweepController(context);
  return holds;
}
