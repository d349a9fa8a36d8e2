import { atMachinery, withoutSteps } from '@leafward/composition';
import { type Composed, overlay } from '@leafward/functions';
import {
  available,
  type ConditionUpdate,
  digString,
  type JsonObject,
  listSome,
  type Manifest,
  machineryOf,
  notReady,
  refOf,
  synced,
  withConditions,
} from '@leafward/model';
import type { Inputs } from './inputs.ts';
import type { RenderOptions } from './options.ts';

export const RENDER_GROUP = 'render.crossplane.io';
const API_VERSION = `${RENDER_GROUP}/v1beta1`;
/** Crossplane's, so that outputs can be compared. */
export const CONDITION_TIME = '2024-01-01T00:00:00Z';
const RESPONSIVE: ConditionUpdate = { type: 'Responsive', status: 'True', reason: 'WatchCircuitClosed' };

const unreadyOf = ({ resources }: Composed) =>
  [...resources].flatMap(([name, { ready }]) => (ready ? [] : name)).sort();

/** Crossplane names only what it has rendered. To the controller, what is held back is unready too. */
function readyCondition(composed: Composed): ConditionUpdate {
  const rendered = unreadyOf(composed);
  const unready = rendered.length > 0 ? rendered : [...composed.skipped.keys()];
  if (composed.ready ?? unready.length === 0) return available();
  return notReady(
    'Creating',
    composed.ready === undefined ? `Unready resources: ${listSome(unready)}` : undefined,
  );
}

/** What a pass leaves on the composite: its inventory, its status, and in Resources mode what patches wrote. */
export function writtenOn(composite: Manifest, rendered: Composed, isLegacy: boolean): JsonObject {
  const composed = withoutSteps(rendered);
  const resourceRefs = [...composed.resources.values()].map(({ object }) => ({
    ...refOf(object),
    ...(composite.metadata.namespace && { namespace: undefined }),
  }));
  const observedGeneration = composite.metadata.generation;
  const earlier = withConditions(composite, [{ ...RESPONSIVE, observedGeneration }], CONDITION_TIME);
  const updates = [
    ...earlier,
    ...composed.conditions.map(({ forClaim: _, ...it }) => it),
    synced(),
    readyCondition(composed),
  ];
  const conditions = withConditions(composed.composite, updates, CONDITION_TIME).map((it) => ({
    ...it,
    lastTransitionTime: CONDITION_TIME,
  }));
  const forClaim = composed.conditions.filter((it) => it.forClaim).map(({ type }) => type);
  const claimConditionTypes = isLegacy && forClaim.length > 0 ? [...new Set(forClaim)] : undefined;
  return [
    composed.composite,
    atMachinery(isLegacy, { resourceRefs }),
    { status: { conditions, claimConditionTypes } },
  ].reduce(overlay);
}

export function briefly({ apiVersion, kind, metadata: { name, namespace } }: Manifest): JsonObject {
  return { apiVersion, kind, metadata: { name, namespace } };
}

/** The events of Crossplane's reconciler. */
function resultsOf({ composite, composition }: Inputs, composed: Composed): JsonObject[] {
  const { name } = composition.object.metadata;
  const isSelected = digString(machineryOf(composite), 'compositionRef', 'name') === name;
  const results = [
    ...(isSelected
      ? []
      : [{ reason: 'SelectComposition', message: `Successfully selected composition: ${name}` }]),
    ...composed.results.map(({ step, severity, reason, message }) => ({
      severity,
      ...(reason && { reason }),
      message: step === undefined ? message : `Pipeline step "${step}": ${message}`,
    })),
    ...unreadyOf(withoutSteps(composed)).map((resource) => ({
      message: `Composed resource "${resource}" is not yet ready`,
    })),
  ];
  return results.map((result) => ({
    apiVersion: API_VERSION,
    kind: 'Result',
    severity: 'Normal',
    reason: 'ComposeResources',
    ...result,
  }));
}

/** The documents that `crossplane render` prints, in its order. */
export function documentsOf(inputs: Inputs, composed: Composed, options: RenderOptions): JsonObject[] {
  const { composite, platform } = inputs;
  const resources = [...composed.resources].sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    overlay(
      options.includeFullXr ? composite : briefly(composite),
      writtenOn(composite, composed, platform.isLegacy(composite)),
    ),
    ...resources.map(([, { object }]) => object),
    ...(options.includeFunctionResults ? resultsOf(inputs, composed) : []),
    ...(options.includeContext
      ? [{ apiVersion: API_VERSION, kind: 'Context', fields: composed.context }]
      : []),
  ];
}
