import { type ConnectionDetails, digRecord, isRecord, type JsonObject } from '@leafward/model';
import * as z from 'zod';
import type { ResourceSelector } from '../../contract.ts';
import { Fault, faultsOf, parseShape } from '../../fault.ts';
import { decodeBase64 } from '../../go/base64.ts';
import { bufferOf } from '../../go/bytes.ts';
import { NO_VALUE } from '../../go/complaints.ts';
import { YamlFault } from '../../go/template/yaml-events.ts';
import { OLD_REQUIREMENT } from '../../pipeline/step.ts';
import { overlay } from '../../values.ts';
import type { FunctionCondition, FunctionRequest, FunctionResponse, WantedResource } from '../api.ts';
import { EXTRA_RESOURCES_KEY } from '../environment.ts';
import { requiredOf } from './data.ts';
import type { Document } from './documents.ts';

export const RESOURCE_NAME = 'gotemplating.fn.crossplane.io/composition-resource-name';
const READY = 'gotemplating.fn.crossplane.io/ready';
const META_API_VERSION = 'meta.gotemplating.fn.crossplane.io/v1alpha1';

/** Each becomes an event. */
const MAX_WARNINGS = 5;

const READINESS = new Map([
  ['True', true],
  ['False', false],
  ['Unspecified', undefined],
]);
const RESERVED_CONDITIONS = new Set(['Ready', 'Synced', 'Healthy', 'UpToDate']);

const text = z
  .string()
  .nullish()
  .transform((it) => it ?? '');
const orEmpty = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((it) => (it === null ? {} : it), schema);

const CONDITIONS = z.object({
  conditions: z
    .array(orEmpty(z.object({ type: text, status: text, reason: text, message: text, target: text })))
    .nullable(),
});
const REQUIREMENTS = z.object({
  requirements: orEmpty(
    z.record(
      z.string(),
      orEmpty(
        z.object({
          ...{ apiVersion: text, kind: text, matchName: text, namespace: text },
          matchLabels: z.record(z.string(), text).nullish(),
        }),
      ),
    ),
  ),
});

/** What the documents of a template ask for, on top of what the earlier steps want. It throws `YamlFault`. */
export function respondWith(documents: readonly Document[], request: FunctionRequest): FunctionResponse {
  const draft = new Draft(request);
  for (const { object, line } of documents) {
    try {
      draft.add(object);
    } catch (error) {
      const causes = faultsOf(error).map(({ message }) => message);
      throw new YamlFault(new Fault(causes.join('; ')), line);
    }
  }
  return draft.response();
}

function annotationsOf({ metadata }: JsonObject): Record<string, string> {
  if (metadata === undefined || metadata === null) return {};
  if (!isRecord(metadata)) throw new Fault('must be a mapping', 'metadata');
  const { annotations = {} } = metadata;
  if (!isRecord(annotations)) throw new Fault('must be a mapping', 'metadata.annotations');
  const odd = Object.keys(annotations).find((key) => typeof annotations[key] !== 'string');
  if (odd !== undefined)
    throw new Fault('must be a string: put it in quotes', `metadata.annotations[${odd}]`);
  return annotations as Record<string, string>;
}

function mappingAt(object: JsonObject, field: string): JsonObject {
  const value = object[field];
  if (value !== null && !isRecord(value)) throw new Fault('must be a mapping', field);
  return value ?? {};
}

class Draft {
  #composite: JsonObject;
  /** As in the real function, what an earlier step said of the composite's readiness is not kept. */
  #ready: boolean | undefined;
  #connectionDetails: ConnectionDetails;
  #context: JsonObject;
  readonly #resources: Map<string, WantedResource>;
  readonly #conditions: FunctionCondition[] = [];
  readonly #named = new Set<string>();
  /** What the real function lets pass in silence, though it can hardly be meant. */
  readonly #warnings = new Set<string>();
  readonly #requirements = new Map<string, ResourceSelector>();

  constructor(private readonly request: FunctionRequest) {
    const { composite, resources } = request.desired;
    this.#composite = composite.resource;
    this.#connectionDetails = composite.connectionDetails ?? {};
    this.#context = request.context;
    this.#resources = new Map(resources);
  }

  add(object: JsonObject): void {
    const { apiVersion, kind } = object;
    if (typeof kind !== 'string' || !kind) throw new Fault('a document has no kind');
    if (typeof apiVersion === 'string' && apiVersion.split('/').length > 2)
      throw new Fault('has more than one "/"', 'apiVersion');
    const { [RESOURCE_NAME]: name, [READY]: readiness, ...annotations } = annotationsOf(object);
    if (apiVersion === META_API_VERSION) {
      this.#addMeta(kind, object);
      return;
    }
    if (readiness !== undefined && !READINESS.has(readiness))
      throw new Fault('must be True, False or Unspecified', `metadata.annotations[${READY}]`);
    const ready = READINESS.get(readiness ?? '');
    const composite = this.request.observed.composite.resource;
    if (name !== undefined) {
      if (this.#named.has(name))
        this.#warnings.add(`two documents have the resource name "${name}", so only the last is composed`);
      this.#named.add(name);
      const metadata = { ...digRecord(object, 'metadata'), annotations };
      this.#resources.set(name, { resource: { ...object, metadata }, ready });
    } else if (apiVersion === composite.apiVersion && kind === composite.kind) {
      const statuses = [this.#composite, object]
        .filter((it) => it.status !== undefined)
        .map((it) => mappingAt(it, 'status'));
      if (statuses.length > 0) this.#composite = { ...this.#composite, status: statuses.reduce(overlay) };
      if (readiness !== undefined) this.#ready = ready;
    } else {
      throw new Fault(`the ${kind} needs a name in the annotation ${RESOURCE_NAME}`);
    }
  }

  #addMeta(kind: string, object: JsonObject): void {
    if (kind === 'CompositeConnectionDetails') this.#addConnectionDetails(digRecord(object, 'data') ?? {});
    else if (kind === 'ClaimConditions') this.#addConditions(object);
    else if (kind === 'ExtraResources') this.#addRequirements(object);
    else if (kind === 'Context') this.#context = overlay(this.#context, mappingAt(object, 'data'));
    else
      throw new Fault(
        'must be CompositeConnectionDetails, ClaimConditions, Context or ExtraResources',
        'kind',
      );
  }

  /** Templates rely on this being lenient: until a resource has its details, they write nulls or `<no value>`. */
  #addConnectionDetails(data: JsonObject): void {
    const entries = Object.entries(data);
    for (const [key, value] of entries) {
      if (value === null || value === NO_VALUE) continue;
      if (typeof value !== 'string' || decodeBase64(value).faultAt !== undefined)
        this.#warnings.add(`the connection detail "${key}" is not base64: pipe it to toString and b64enc`);
    }
    if (!entries.every(([, value]) => typeof value === 'string')) return;
    const decoded = entries.map(([key, value]) => [key, bufferOf(decodeBase64(String(value)).bytes)]);
    this.#connectionDetails = { ...this.#connectionDetails, ...Object.fromEntries(decoded) };
  }

  #addConditions(object: JsonObject): void {
    for (const { type, status, reason, message, target } of parseShape(CONDITIONS, object).conditions ?? []) {
      if (RESERVED_CONDITIONS.has(type))
        throw new Fault(`${type} is reserved for the controller`, 'conditions');
      this.#conditions.push({
        type,
        status: status === 'True' || status === 'False' ? status : 'Unknown',
        reason,
        message: message || undefined,
        forClaim: target === 'CompositeAndClaim',
      });
    }
  }

  #addRequirements(object: JsonObject): void {
    for (const [key, asked] of Object.entries(parseShape(REQUIREMENTS, object).requirements)) {
      if (this.#requirements.has(OLD_REQUIREMENT + key))
        throw new Fault(`"${key}" is used twice`, 'requirements');
      const { apiVersion, kind, matchName, matchLabels, namespace } = asked;
      // A name beats labels, and with labels the real function searches every namespace.
      const match = matchName
        ? { matchName, namespace: namespace || undefined }
        : { matchLabels: matchLabels ?? {} };
      this.#requirements.set(key, { apiVersion, kind, ...match });
      // This decides what a template finds in `.extraResources`.
      if (!namespace) this.#requirements.set(OLD_REQUIREMENT + key, { apiVersion, kind, ...match });
    }
  }

  response(): FunctionResponse {
    const required = requiredOf(this.request);
    const fetched = required && {
      [EXTRA_RESOURCES_KEY]: { ...digRecord(this.#context, EXTRA_RESOURCES_KEY), ...required },
    };
    const composite = {
      resource: this.#composite,
      connectionDetails: this.#connectionDetails,
      ready: this.#ready,
    };
    return {
      desired: { composite, resources: this.#resources },
      context: { ...this.#context, ...fetched },
      conditions: this.#conditions,
      results: [...this.#warnings]
        .slice(0, MAX_WARNINGS)
        .map((message) => ({ severity: 'Warning', message })),
      requirements: { resources: Object.fromEntries(this.#requirements) },
    };
  }
}
