import { type Composed, type DesiredResource, overlay } from '@leafward/functions';
import {
  available,
  type JsonObject,
  listSome,
  type Manifest,
  notReady,
  withConditions,
} from '@leafward/model';
import type { RenderOptions } from './options.ts';

/** Crossplane's, so that outputs can be compared. */
const CONDITION_TIME = '2024-01-01T00:00:00Z';
const API_VERSION = 'render.crossplane.io/v1beta1';

/** The documents that `crossplane render` prints, in its order. */
export function documentsOf(composite: Manifest, composed: Composed, options: RenderOptions): JsonObject[] {
  const resources = [...composed.resources].sort(([a], [b]) => (a < b ? -1 : 1));
  const results = composed.results.map(({ step, severity, message }) => ({
    apiVersion: API_VERSION,
    kind: 'Result',
    step,
    severity: `SEVERITY_${severity.toUpperCase()}`,
    message,
  }));
  return [
    compositeDocument(composite, composed, options),
    ...resources.map(([, resource]) => resourceDocument(resource, composite)),
    ...(options.includeFunctionResults ? results : []),
    ...(options.includeContext
      ? [{ apiVersion: API_VERSION, kind: 'Context', fields: composed.context }]
      : []),
  ];
}

function compositeDocument(
  composite: Manifest,
  composed: Composed,
  { includeFullXr }: RenderOptions,
): JsonObject {
  const { apiVersion, kind, metadata, spec } = composite;
  const shown = includeFullXr
    ? { metadata, spec }
    : { metadata: { name: metadata.name, namespace: metadata.namespace } };
  const document = overlay({ apiVersion, kind, ...shown }, composed.composite);
  const unready = [...composed.resources]
    .flatMap(([name, { ready }]) => (ready ? [] : name))
    .concat([...composed.skipped.keys()]);
  const message = composed.ready === undefined ? `Unready resources: ${listSome(unready)}` : undefined;
  const updates = [
    (composed.ready ?? unready.length === 0) ? available() : notReady('Creating', message),
    ...composed.conditions.map(({ forClaim: _, ...condition }) => condition),
  ];
  return overlay(document, { status: { conditions: withConditions(document, updates, CONDITION_TIME) } });
}

/** A derived name depends on the composite's UID. Without that, it is not the one that a cluster would give. */
function resourceDocument({ object, nameIsDerived }: DesiredResource, composite: Manifest): JsonObject {
  return nameIsDerived && !composite.metadata.uid
    ? overlay(object, { metadata: { name: undefined } })
    : object;
}
