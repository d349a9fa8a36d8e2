import { createHash } from 'node:crypto';
import { type ConnectionDetails, encodeSecret, type JsonObject, type Manifest } from '@leafward/model';
import { OLD_REQUIREMENT } from '../../pipeline/step.ts';
import type { FunctionRequest, State, WantedResource } from '../api.ts';

const CAPABILITIES = [
  'CAPABILITIES',
  'REQUIRED_RESOURCES',
  'CREDENTIALS',
  'CONDITIONS',
  'REQUIRED_SCHEMAS',
].map((name) => `CAPABILITY_${name}`);

function mapOf<T>(
  entries: Iterable<readonly [string, T]>,
  change: (value: T) => unknown,
): JsonObject | undefined {
  const changed = Array.from(entries, ([key, value]) => [key, change(value)]);
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

const inBase64 = (details: ConnectionDetails = {}) =>
  Object.keys(details).length > 0 ? encodeSecret(details) : undefined;

const resourceOf = ({ resource, connectionDetails, ready }: WantedResource) => ({
  resource,
  connectionDetails: inBase64(connectionDetails),
  ready: ready === undefined ? undefined : `READY_${ready ? 'TRUE' : 'FALSE'}`,
});

const stateOf = ({ composite, resources }: State<WantedResource>) => ({
  composite: resourceOf(composite),
  resources: mapOf(resources, resourceOf),
});

const itemsOf = (found: readonly Manifest[]) =>
  found.length > 0 ? { items: found.map((resource) => ({ resource })) } : {};

/** What was fetched, by the name that it was asked for under. */
export const requiredOf = ({ requiredResources }: FunctionRequest): JsonObject | undefined =>
  mapOf(
    [...requiredResources].filter(([key]) => !key.startsWith(OLD_REQUIREMENT)),
    itemsOf,
  );

/** A template's dot: the request as the protocol's JSON has it, without the fields that are empty. */
export function dataOf(request: FunctionRequest): JsonObject {
  const requiredResources = requiredOf(request);
  const extra = [...request.requiredResources]
    .filter(([key]) => key.startsWith(OLD_REQUIREMENT))
    .map(([key, found]) => [key.slice(OLD_REQUIREMENT.length), found] as const);
  const body = {
    observed: stateOf(request.observed),
    desired: stateOf(request.desired),
    input: request.input,
    context: request.context,
    credentials: mapOf(request.credentials, (data) => ({ credentialData: { data: inBase64(data) } })),
    requiredResources,
    extraResources: mapOf(extra, itemsOf) ?? requiredResources,
    requiredSchemas: mapOf(request.requiredSchemas, (openapiV3) => ({ openapiV3 })),
  };
  const meta = {
    capabilities: CAPABILITIES,
    get tag() {
      return createHash('sha256').update(JSON.stringify(body)).digest('hex');
    },
  };
  return { ...body, meta };
}
