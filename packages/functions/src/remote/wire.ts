import { createHash } from 'node:crypto';
import type { FunctionRequest, FunctionResponse, State, WantedResource } from '../built-ins/api.ts';
import type { ResourceSelector } from '../contract.ts';
import { OLD_REQUIREMENT } from '../pipeline/step.ts';
import { REQUEST, RESPONSE, type Resource, type Response, type Selector } from './messages.ts';
import { fromStruct, toStruct } from './struct.ts';

/** Capabilities, required resources, credentials, conditions and required schemas. */
const CAPABILITIES = [1, 2, 3, 4, 5];
const READY = [undefined, true, false];
const SEVERITY = [undefined, 'Fatal', 'Warning', 'Normal'] as const;
const STATUS = [undefined, 'Unknown', 'True', 'False'] as const;
const COMPOSITE_AND_CLAIM = 2;

const mapValues = <From, To>(entries: Iterable<readonly [string, From]>, change: (value: From) => To) =>
  Object.fromEntries(Array.from(entries, ([key, value]) => [key, change(value)]));

const toResource = ({ resource, connectionDetails, ready }: WantedResource): Resource => ({
  resource: toStruct(resource),
  connectionDetails,
  ready: READY.indexOf(ready),
});

const toState = ({ composite, resources }: State<WantedResource>) => ({
  composite: toResource(composite),
  resources: mapValues(resources, toResource),
});

/** Equal requests have equal tags. */
export function encodeRequest(request: FunctionRequest): Readonly<{ tag: string; bytes: Buffer }> {
  const answers = [...request.requiredResources].map(
    ([key, found]) => [key, { items: found.map((resource) => toResource({ resource })) }] as const,
  );
  const extra = answers.filter(([key]) => key.startsWith(OLD_REQUIREMENT));
  const body = REQUEST.encode({
    observed: toState(request.observed),
    desired: toState(request.desired),
    input: request.input && toStruct(request.input),
    context: toStruct(request.context),
    credentials: mapValues(request.credentials, (data) => ({ credentialData: { data } })),
    extraResources: Object.fromEntries(
      extra.map(([key, items]) => [key.slice(OLD_REQUIREMENT.length), items]),
    ),
    requiredResources: Object.fromEntries(answers.filter(([key]) => !key.startsWith(OLD_REQUIREMENT))),
    requiredSchemas: mapValues(request.requiredSchemas, (schema) => ({
      openapiV3: schema && toStruct(schema),
    })),
  }).finish();
  const tag = createHash('sha256').update(body).digest('hex');
  const meta = REQUEST.encode({ meta: { tag, capabilities: CAPABILITIES } }).finish();
  // Two messages in a row read as one.
  return { tag, bytes: Buffer.concat([meta, body]) };
}

const fromResource = (message: Resource | null | undefined): WantedResource => ({
  resource: fromStruct(message?.resource),
  connectionDetails: message?.connectionDetails,
  ready: READY[message?.ready ?? 0],
});

const fromSelector = ({
  apiVersion,
  kind,
  namespace,
  match,
  matchName,
  matchLabels,
}: Selector): ResourceSelector => ({
  apiVersion,
  kind,
  namespace: namespace || undefined,
  matchName: match === 'matchName' ? matchName : undefined,
  matchLabels: matchLabels?.labels,
});

export function decodeResponse(bytes: Uint8Array): FunctionResponse {
  const { meta, desired, context, results, conditions, requirements } = RESPONSE.decode(
    bytes,
  ) as unknown as Response;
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
    context: fromStruct(context),
    results: results.map(({ severity, message, reason, target }) => ({
      severity: SEVERITY[severity] ?? 'Warning',
      message,
      reason: reason || undefined,
      // A result of unknown severity is kept from the claim's author.
      forClaim: target === COMPOSITE_AND_CLAIM && SEVERITY[severity] !== undefined,
    })),
    conditions: conditions.map(({ type, status, reason, message, target }) => ({
      type,
      status: STATUS[status] ?? 'Unknown',
      reason,
      message: message || undefined,
      forClaim: target === COMPOSITE_AND_CLAIM,
    })),
    requirements: {
      resources: mapValues([...extra, ...Object.entries(requirements?.resources ?? {})], fromSelector),
      schemas: mapValues(Object.entries(requirements?.schemas ?? {}), ({ apiVersion, kind }) => ({
        apiVersion,
        kind,
      })),
    },
    ttlMs: meta?.ttl ? Number(meta.ttl.seconds) * 1e3 + meta.ttl.nanos / 1e6 : undefined,
  };
}
