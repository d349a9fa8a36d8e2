import { claimCrdOf, companionsOf, compositeCrdOf, xrdProblems } from '@leafward/definition';
import {
  controllerOf,
  digArray,
  FINALIZER,
  finalizersOf,
  groupOf,
  hasFinalizer,
  holdsOn,
  isDeleting,
  isOwnedBy,
  type JsonObject,
  type Kind,
  type KubeObject,
  keyOf,
  type Manifest,
  sameKind,
} from '@leafward/model';
import type { Definition } from '@leafward/model/api';
import { staleMetadataPatch } from './stale-metadata.ts';

export type Instances = readonly Readonly<{ kind: Kind; count: number }>[];

export type Observed = Readonly<{
  definition: Definition<KubeObject>;
  /** Whatever has the names of its CRDs, the claim's first. */
  crds: readonly KubeObject[];
  /** By name: the `managedFields` of a CRD that has more metadata than the XRD gives it. */
  crdManagers: ReadonlyMap<string, readonly unknown[]>;
  companions: readonly KubeObject[];
  /** Counted only while the XRD is terminating. */
  instances: Instances;
  /** An XRD of the other group has the same name, and so the same companions. */
  hasNamesake: boolean;
}>;

export type Write = Readonly<{ manifest: Manifest; live: KubeObject | undefined }>;

export type Step =
  | Readonly<{ do: 'patch'; object: KubeObject; patch: JsonObject }>
  | Readonly<{ do: 'applyCompanions'; writes: readonly Write[] }>
  | (Readonly<{ do: 'writeCrd' }> & Write)
  | Readonly<{ do: 'delete' | 'disown'; object: KubeObject }>
  | Readonly<{ do: 'removeFinalizers' }>;

export type State =
  /** It is established once its CRDs say so. */
  | Readonly<{ is: 'serving' | 'standby' | 'finished' }>
  | Readonly<{ is: 'failed' | 'terminating'; message: string }>;

export type Plan = Readonly<{ steps: readonly Step[]; state: State }>;

const OWN_FINALIZERS: readonly string[] = [FINALIZER.defined, FINALIZER.offered];

const isOurs = (xrd: KubeObject) => OWN_FINALIZERS.some((finalizer) => hasFinalizer(xrd, finalizer));

const externalFinalizersOf = (xrd: KubeObject) =>
  finalizersOf(xrd).filter((name) => !OWN_FINALIZERS.includes(name) && name !== FINALIZER.foreground);

export const mayTerminate = (xrd: KubeObject): boolean =>
  isDeleting(xrd) && isOurs(xrd) && externalFinalizersOf(xrd).length === 0;

/** A CRD that another XRD has taken over is that one's business, instances and all. */
export const isOwnCrd = (crd: KubeObject, xrd: KubeObject): boolean =>
  isOwnedBy(crd, xrd) || !controllerOf(crd);

const deleteStep = (object: KubeObject): Step => ({ do: 'delete', object });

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

/** Brings the XRD's finalizers, roles and admission policy up to date. */
function prepare({ definition, companions }: Observed): Step[] {
  const { xrd, claim } = definition;
  const finalizers = [
    ...new Set([...finalizersOf(xrd), FINALIZER.defined, ...(claim ? [FINALIZER.offered] : [])]),
  ];
  const addFinalizers: Step = { do: 'patch', object: xrd, patch: { metadata: { finalizers } } };
  const writes = companionsOf(definition).map((manifest) => ({
    manifest,
    live: companions.find((companion) => keyOf(companion) === keyOf(manifest)),
  }));
  return [
    ...(finalizers.length > finalizersOf(xrd).length ? [addFinalizers] : []),
    { do: 'applyCompanions', writes },
    ...companions.filter((companion) => !writes.some(({ live }) => live === companion)).map(deleteStep),
  ];
}

function establish(observed: Observed): Plan {
  const { definition, crds, crdManagers } = observed;
  const { xrd, spec } = definition;
  const refusals = crds.flatMap((crd) => {
    const refusal = !isOwnedBy(crd, xrd) && refusalToAdopt(crd, xrd);
    return refusal ? [`spec.names: CRD ${crd.metadata.name} ${refusal}`] : [];
  });
  const message = xrdProblems(xrd, spec).join('; ') || refusals.at(-1);
  if (message) return { steps: [], state: { is: 'failed', message } };

  const crdSteps = [compositeCrdOf(xrd, spec), claimCrdOf(xrd, spec) ?? []].flat().map((manifest): Step => {
    const { name } = manifest.metadata;
    const live = crds.find(({ metadata }) => metadata.name === name);
    const patch = live && staleMetadataPatch(live, definition, crdManagers.get(name) ?? []);
    // The patch changes the CRD, and that brings the next reconcile.
    return live && patch && isOwnedBy(live, xrd)
      ? { do: 'patch', object: live, patch }
      : { do: 'writeCrd', manifest, live };
  });
  // Rights and the orphan refusal take a moment to act, so they come before the kinds that need them.
  return { steps: [...prepare(observed), ...crdSteps], state: { is: 'serving' } };
}

function terminate({ definition: { xrd }, crds, companions, instances, hasNamesake }: Observed): Plan {
  const waiting = (message: string, steps: Step[] = []): Plan => ({
    steps,
    state: { is: 'terminating', message },
  });
  if (!isOurs(xrd)) return { steps: [], state: { is: 'finished' } };
  if (!mayTerminate(xrd)) return waiting(`waiting for finalizer ${externalFinalizersOf(xrd).join(', ')}`);

  const remaining = instances.flatMap(({ kind, count }) => (count > 0 ? [`${count} ${kind.kind}`] : []));
  if (remaining.length > 0)
    return waiting(
      `${remaining.join(' and ')} remain, and are still served. The XRD goes once they are deleted`,
    );

  const owned = crds.find((crd) => isOwnedBy(crd, xrd));
  if (owned) {
    const [hold] = holdsOn(owned);
    const message = `waiting for CRD ${owned.metadata.name} to go`;
    return hold ? waiting(`${message}: ${hold.cause}`) : waiting(message, [deleteStep(owned)]);
  }
  return {
    steps: [
      ...crds.filter((crd) => isOwnCrd(crd, xrd)).map((object): Step => ({ do: 'disown', object })),
      ...(hasNamesake ? [] : companions.map(deleteStep)),
      { do: 'removeFinalizers' },
    ],
    state: { is: 'finished' },
  };
}

export function decide(observed: Observed): Plan {
  const { xrd, onStandby } = observed.definition;
  if (isDeleting(xrd)) return terminate(observed);
  return onStandby ? { steps: prepare(observed), state: { is: 'standby' } } : establish(observed);
}
