import { createHash } from 'node:crypto';
import {
  Capability,
  type Resource,
  RunFunctionRequest,
  RunFunctionResponse,
  type ResourceSelector as Selector,
  Target,
} from '@crossplane-org/function-sdk-typescript';
import type { ConnectionDetails } from '@leafward/model';
import type {
  FunctionRequest,
  FunctionResponse,
  FunctionResult,
  State,
  WantedResource,
} from '../built-ins/api.ts';
import type { ResourceSelector } from '../contract.ts';
import { OLD_REQUIREMENT } from '../pipeline/step.ts';

const CAPABILITIES = [
  Capability.CAPABILITY_CAPABILITIES,
  Capability.CAPABILITY_REQUIRED_RESOURCES,
  Capability.CAPABILITY_CREDENTIALS,
  Capability.CAPABILITY_CONDITIONS,
  Capability.CAPABILITY_REQUIRED_SCHEMAS,
];
// Each by the protocol's number for it.
const READY = [undefined, true, false];
const SEVERITY: Partial<Record<number, FunctionResult['severity']>> = {
  1: 'Fatal',
  2: 'Warning',
  3: 'Normal',
};
const STATUS: Partial<Record<number, 'True' | 'False'>> = { 2: 'True', 3: 'False' };

const mapValues = <From, To>(entries: Iterable<readonly [string, From]>, change: (value: From) => To) =>
  Object.fromEntries(Array.from(entries, ([key, value]) => [key, change(value)]));

const buffers = (details: ConnectionDetails = {}) =>
  mapValues(Object.entries(details), (bytes) => Buffer.from(bytes));

const toResource = ({ resource, connectionDetails, ready }: WantedResource): Resource => ({
  resource,
  connectionDetails: buffers(connectionDetails),
  ready: READY.indexOf(ready),
});

const toState = ({ composite, resources }: State<WantedResource>) => ({
  composite: toResource(composite),
  resources: mapValues(resources, toResource),
});

export function encodeRequest(request: FunctionRequest): Buffer {
  const answers = [...request.requiredResources].map(
    ([key, found]) => [key, { items: found.map((resource) => toResource({ resource })) }] as const,
  );
  const extra = answers.filter(([key]) => key.startsWith(OLD_REQUIREMENT));
  const body = RunFunctionRequest.encode({
    meta: undefined,
    observed: toState(request.observed),
    desired: toState(request.desired),
    input: request.input,
    context: request.context,
    credentials: mapValues(request.credentials, (data) => ({ credentialData: { data: buffers(data) } })),
    extraResources: Object.fromEntries(
      extra.map(([key, items]) => [key.slice(OLD_REQUIREMENT.length), items]),
    ),
    requiredResources: Object.fromEntries(answers.filter(([key]) => !key.startsWith(OLD_REQUIREMENT))),
    requiredSchemas: mapValues(request.requiredSchemas, (openapiV3) => ({ openapiV3 })),
  }).finish();
  // Two messages in a row read as one.
  const tag = createHash('sha256').update(body).digest('hex');
  const head = RunFunctionRequest.create({ meta: { tag, capabilities: CAPABILITIES } });
  return Buffer.concat([RunFunctionRequest.encode(head).finish(), body]);
}

const fromResource = (message: Resource | undefined): WantedResource => ({
  resource: message?.resource ?? {},
  connectionDetails: message?.connectionDetails,
  ready: READY[message?.ready ?? 0],
});

const fromSelector = ({
  apiVersion,
  kind,
  namespace,
  matchName,
  matchLabels,
}: Selector): ResourceSelector => ({
  apiVersion,
  kind,
  namespace: namespace || undefined,
  matchName,
  matchLabels: matchLabels?.labels,
});

export function decodeResponse(bytes: Uint8Array): FunctionResponse {
  const { meta, desired, context, results, conditions, requirements } = RunFunctionResponse.decode(bytes);
  const extra = Object.entries(requirements?.extraResources ?? {}).map(
    ([key, selector]) => [OLD_REQUIREMENT + key, selector] as const,
  );
  return {
    desired: {
      composite: fromResource(desired?.composite),
      resources: new Map(
        Object.entries(desired?.resources ?? {}).map(([name, message]) => [name, fromResource(message)]),
      ),
    },
    context: context ?? {},
    results: results.map(({ severity, message, reason, target }) => ({
      severity: SEVERITY[severity] ?? 'Warning',
      message,
      reason: reason || undefined,
      // A result of unknown severity is kept from the claim's author.
      forClaim: target === Target.TARGET_COMPOSITE_AND_CLAIM && SEVERITY[severity] !== undefined,
    })),
    conditions: conditions.map(({ type, status, reason, message, target }) => ({
      type,
      status: STATUS[status] ?? 'Unknown',
      reason,
      message: message || undefined,
      forClaim: target === Target.TARGET_COMPOSITE_AND_CLAIM,
    })),
    requirements: {
      resources: mapValues([...extra, ...Object.entries(requirements?.resources ?? {})], fromSelector),
      schemas: mapValues(Object.entries(requirements?.schemas ?? {}), ({ apiVersion, kind }) => ({
        apiVersion,
        kind,
      })),
    },
    ttlMs: meta?.ttl ? meta.ttl.seconds * 1e3 + meta.ttl.nanos / 1e6 : undefined,
  };
}
