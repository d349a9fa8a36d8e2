import { claimCrdOf, companionRefsOf, companionsOf, compositeCrdOf, xrdProblems } from '@leafward/definition';
import {
  conditionOf,
  controllerOf,
  digArray,
  FINALIZER,
  finalizersOf,
  groupOf,
  isConditionTrue,
  isDeleting,
  isOwnedBy,
  type KubeObject,
  type Manifest,
  refOf,
  sameKind,
  UserError,
} from '@leafward/model';
import type { Definition } from '@leafward/model/api';
import type { Context } from './context.ts';
import { syncCompanions } from './sync-companions.ts';

/** Why this XRD may not take over a CRD that exists already. */
function refusalToAdopt(crd: KubeObject, xrd: KubeObject): string | undefined {
  const controller = controllerOf(crd);
  if (controller) {
    const isNamesake = sameKind(controller, xrd) && controller.name === xrd.metadata.name;
    return isNamesake
      ? undefined
      : `is served by ${controller.kind}.${groupOf(controller)} ${controller.name}`;
  }
  // Without a controller it may come from a backup. Any other CRD would lose its schema, and with it data.
  const categories = digArray(crd, 'spec', 'names', 'categories');
  const wasGenerated = categories.includes('composite') || categories.includes('claim');
  return wasGenerated ? undefined : 'exists and was not generated from an XRD';
}

async function findOwnCrd({ runtime, crds }: Context, xrd: KubeObject, wanted: Manifest) {
  const { name } = wanted.metadata;
  const live = crds.get(name) ?? (await runtime.client.get(refOf(wanted)));
  const refusal = live && !isOwnedBy(live, xrd) && refusalToAdopt(live, xrd);
  if (refusal) throw new UserError(`spec.names: CRD ${name} ${refusal}`);
  return live;
}

async function establishCrd(
  { runtime }: Context,
  wanted: Manifest,
  live: KubeObject | undefined,
): Promise<boolean> {
  // A merge patch, unlike an apply, drops schema keywords that Kubernetes does not know, as Crossplane does.
  const crd = live && isDeleting(live) ? live : await runtime.writer.merge(wanted, live);
  const names = conditionOf(crd, 'NamesAccepted');
  if (names?.status === 'False') throw new UserError(`spec.names: ${names.message}`);
  return isConditionTrue(crd, 'Established');
}

/** Brings the XRD's finalizers, roles and admission policy up to date. */
export async function prepare(context: Context, definition: Definition<KubeObject>): Promise<void> {
  const { xrd, claim } = definition;
  const finalizers = new Set([
    ...finalizersOf(xrd),
    FINALIZER.defined,
    ...(claim ? [FINALIZER.offered] : []),
  ]);
  if (finalizers.size > finalizersOf(xrd).length) {
    await context.runtime.client.mergePatch(xrd, { metadata: { finalizers: [...finalizers] } });
  }
  await syncCompanions(context, companionRefsOf(definition), companionsOf(definition));
}

/** Brings all that goes with the XRD up to date. True once its CRDs are served. */
export async function establish(context: Context, definition: Definition<KubeObject>): Promise<boolean> {
  const { xrd, spec } = definition;
  const problems = xrdProblems(xrd, spec);
  if (problems.length > 0) throw new UserError(problems.join('; '));

  const composite = compositeCrdOf(xrd, spec);
  const claim = claimCrdOf(xrd, spec);
  const [liveComposite, liveClaim] = await Promise.all(
    [composite, claim].map((crd) => crd && findOwnCrd(context, xrd, crd)),
  );

  // Rights and the orphan refusal take a moment to act, so they come before the kinds that need them.
  await prepare(context, definition);
  const served = [
    await establishCrd(context, composite, liveComposite),
    !claim || (await establishCrd(context, claim, liveClaim)),
  ];
  return served.every(Boolean);
}
