import {
  ANNOTATION,
  describe,
  digRecord,
  digString,
  filterEntries,
  isBookkeeping,
  type JsonObject,
  keyOf,
  type Manifest,
  orderOfPlaces,
} from '@leafward/model';
import type { Composed, DesiredResource, Result, SkippedResource } from './contract.ts';
import { Fault } from './fault.ts';
import { LIMITS } from './limits.ts';
import type { Pairs } from './pairing.ts';
import type { PipelineOutput } from './pipeline/run-steps.ts';
import { stamp } from './stamp.ts';
import { compareText } from './values.ts';

/** Turns what the steps want into objects that can be written. */
export function assemble(
  outcome: PipelineOutput,
  pairs: Pairs,
  composite: Manifest,
  write: Composed['write'],
): Composed {
  const { desired, withheld, places, awaitedDetails, conditions, context, ttlMs } = outcome;
  if (desired.resources.size > LIMITS.resources) {
    throw new Fault(`${desired.resources.size} resources are wanted, but the limit is ${LIMITS.resources}`);
  }
  const results = [...outcome.results];
  const skipped = new Map<string, SkippedResource>();
  const skip = (name: string, resource: JsonObject, message: string) =>
    skipped.set(name, {
      observed: pairs.get(name)?.object,
      message,
      step: stepIn(resource, name, composite),
    });
  for (const [name, { resource, message }] of withheld) skip(name, resource, message);
  const resources: [string, DesiredResource][] = [];
  const namesByKey = new Map<string, string>();

  for (const [name, { resource, ready = false }] of desired.resources) {
    const observed = pairs.get(name)?.object;
    try {
      const object = stamp(resource, name, composite, observed);
      const twin = namesByKey.get(keyOf(object));
      if (twin !== undefined) throw new Fault(`"${twin}" is also ${describe(object)}`);
      namesByKey.set(keyOf(object), name);
      const nameIsDerived = !observed?.metadata.name && !digString(resource, 'metadata', 'name');
      resources.push([name, { object, observed, nameIsDerived, places: places.get(name) ?? [], ready }]);
      results.push(...namespaceWarning(name, resource, object));
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      const message = `composed resource "${name}": ${error.message}`;
      if (write === 'apply') throw new Fault(message);
      // In Resources mode a bad resource never stops the others.
      skip(name, resource, error.message);
      results.push({ severity: 'Warning', message, forClaim: false });
    }
  }
  if (write === 'apply') resources.sort(([, a], [, b]) => compareText(sortKey(a.object), sortKey(b.object)));

  return {
    ok: true,
    write,
    resources: new Map(resources),
    skipped,
    composite: compositeFields(desired.composite.resource, write),
    connectionDetails: desired.composite.connectionDetails ?? {},
    ready: desired.composite.ready,
    awaitedDetails,
    order: orderOfPlaces(places),
    context,
    ttlMs,
    results,
    conditions,
  };
}

/** Stands for a step that is only partly rendered, and whose own metadata may be what is wrong with it. */
function stepIn(resource: JsonObject, name: string, composite: Manifest): Manifest | undefined {
  if (digString(resource, 'metadata', 'annotations', ANNOTATION.beforeDelete) !== 'true') return undefined;
  const [apiVersion, kind] = [digString(resource, 'apiVersion'), digString(resource, 'kind')];
  return apiVersion && kind ? stamp({ apiVersion, kind }, name, composite) : undefined;
}

/** Crossplane's order for `resourceRefs`. */
const sortKey = ({ apiVersion, kind, metadata }: Manifest): string =>
  apiVersion + kind + metadata.name + (metadata.namespace ?? '');

function namespaceWarning(name: string, resource: JsonObject, { metadata }: Manifest): Result[] {
  const asked = digString(resource, 'metadata', 'namespace');
  if (!asked || asked === metadata.namespace) return [];
  const message = `composed resource "${name}" asks for namespace ${asked}, but stays in ${metadata.namespace}`;
  return [{ severity: 'Warning', reason: 'NamespaceOverridden', message, forClaim: false }];
}

function compositeFields(wanted: JsonObject, write: Composed['write']): JsonObject {
  const fields: JsonObject = {};
  for (const field of write === 'apply' ? ['status'] : ['metadata', 'spec', 'status']) {
    const value = digRecord(wanted, field);
    if (value) fields[field] = value;
  }
  const annotations = digRecord(fields, 'metadata', 'annotations');
  if (!annotations) return fields;
  // A patch may copy all of a resource's annotations, and with them records that are true only of that resource.
  const own = filterEntries(annotations, (key) => !isBookkeeping(key));
  return { ...fields, metadata: { ...digRecord(fields, 'metadata'), annotations: own } };
}
