import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { messageOf, UserError } from '@leafward/model';
import * as z from 'zod';
import { at, Fault, parseShape } from '../fault.ts';
import { jsonObject } from '../templates/schema.ts';
import { copyOf } from '../values.ts';
import type { CompositionFunction, FunctionRequest, FunctionResponse } from './api.ts';

// What comes back is treated as it would be on the wire: plain JSON, of which the function keeps no part.
const json = jsonObject.transform((value) => JSON.parse(JSON.stringify(value)) as typeof value);
const kind = z.object({ apiVersion: z.string(), kind: z.string() });
const forClaim = z.boolean().optional();
const text = z.string().optional();

const resource = z.strictObject({
  resource: json,
  connectionDetails: z.record(z.string(), z.instanceof(Uint8Array)).optional(),
  ready: z.boolean().optional(),
});

const selector = kind.extend({
  namespace: text,
  matchName: text,
  matchLabels: z.record(z.string(), z.string()).optional(),
});

const response = z.strictObject({
  desired: z.strictObject({ composite: resource, resources: z.map(z.string(), resource) }).optional(),
  context: json.optional(),
  results: z
    .array(
      z.object({
        severity: z.enum(['Normal', 'Warning', 'Fatal']),
        message: z.string(),
        reason: text,
        forClaim,
      }),
    )
    .optional(),
  conditions: z
    .array(
      z.object({
        type: z.string(),
        status: z.enum(['True', 'False', 'Unknown']),
        reason: z.string(),
        message: text,
        forClaim,
      }),
    )
    .optional(),
  requirements: z
    .strictObject({
      resources: z.record(z.string(), selector).optional(),
      schemas: z.record(z.string(), kind).optional(),
    })
    .optional(),
  ttlMs: z.number().positive().optional(),
}) satisfies z.ZodType<FunctionResponse>;

/** The originals belong to the caches. Those of one kind share their equal parts, which a clone would go on doing. */
const ownCopyOf = (request: FunctionRequest): FunctionRequest =>
  structuredClone({
    ...request,
    context: copyOf(request.context),
    requiredResources: new Map([...request.requiredResources].map(([name, found]) => [name, copyOf(found)])),
  });

/** A function that is the default export of a JavaScript module. */
export class InProcess {
  private constructor(private readonly run: CompositionFunction) {}

  static async load(file: string): Promise<InProcess> {
    const module = await import(pathToFileURL(resolve(file)).href).catch((error) => {
      throw new UserError(`${file}: cannot be loaded: ${messageOf(error)}`, { cause: error });
    });
    if (typeof module.default !== 'function')
      throw new UserError(`${file}: its default export is not a function`);
    return new InProcess(module.default);
  }

  async call(request: FunctionRequest, timeoutMs: number): Promise<FunctionResponse> {
    const answered = new AbortController();
    const tooLate = async () => {
      await setTimeout(timeoutMs, undefined, { signal: answered.signal });
      throw new Fault(`did not answer within ${timeoutMs / 1000} s`);
    };
    try {
      const answer = await Promise.race([this.run(ownCopyOf(request)), tooLate()]);
      return at('response', () => parseShape(response, answer));
    } finally {
      answered.abort();
    }
  }
}
