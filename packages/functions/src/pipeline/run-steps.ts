import { type JsonObject, messageOf, type SequencePlace, SYSTEM_CONDITIONS } from '@leafward/model';
import type { ObservedResource, State, WantedResource } from '../built-ins/api.ts';
import type { Failed, PipelineReport, Result, SourceLine, Surroundings } from '../contract.ts';
import { Fault } from '../fault.ts';
import { parseFieldPath } from '../field-path.ts';
import { callStep } from './call-step.ts';
import type { Step, StepResponse, Withheld } from './step.ts';

export type PipelineOutput = PipelineReport &
  Readonly<{
    ok: true;
    desired: State<WantedResource>;
    withheld: ReadonlyMap<string, Withheld>;
    places: ReadonlyMap<string, readonly SequencePlace[]>;
    awaitedDetails?: readonly string[];
    context: JsonObject;
    ttlMs?: number;
  }>;

const inStep = (step: string | undefined, message: string): string =>
  step === undefined ? message : `pipeline step "${step}": ${message}`;

const sourceOf = (error: unknown, step: number): SourceLine | undefined =>
  error instanceof Fault && error.line
    ? { path: ['spec', 'pipeline', step, 'input', ...parseFieldPath(error.field)], line: error.line }
    : undefined;

export async function runSteps(
  steps: readonly Step[],
  observed: State<ObservedResource>,
  initialContext: JsonObject,
  surroundings: Surroundings,
): Promise<PipelineOutput | Failed> {
  let desired: State<WantedResource> = { composite: { resource: {} }, resources: new Map() };
  let context = initialContext;
  let ttlMs: number | undefined;
  let awaitedDetails: PipelineOutput['awaitedDetails'] = [];
  const places = new Map<string, readonly SequencePlace[]>();
  const withheld = new Map<string, Withheld>();
  const results: Result[] = [];
  const conditions: PipelineReport['conditions'][number][] = [];

  for (const [index, step] of steps.entries()) {
    let response: StepResponse;
    try {
      response = await callStep(step, { observed, desired, context }, surroundings);
    } catch (error) {
      const message = inStep(step.step, messageOf(error));
      const needsPackage = error instanceof Fault && error.isUnsupported;
      return { ok: false, message, source: sourceOf(error, index), needsPackage, results, conditions };
    }
    for (const condition of response.conditions ?? []) {
      if (!SYSTEM_CONDITIONS.includes(condition.type))
        conditions.push({ ...condition, forClaim: !!condition.forClaim });
    }
    for (const result of response.results ?? []) {
      results.push({ ...result, step: step.step, forClaim: !!result.forClaim });
      if (result.severity !== 'Fatal') continue;
      const message = `pipeline step "${step.step}" returned a fatal result: ${result.message}`;
      return { ok: false, message, results, conditions };
    }
    desired = response.desired ?? desired;
    context = response.context ?? context;
    for (const [name, place] of response.places ?? []) places.set(name, [...(places.get(name) ?? []), place]);
    awaitedDetails = awaitedDetails && response.awaitedDetails?.concat(awaitedDetails);
    for (const [name, resource] of response.withheld ?? []) withheld.set(name, resource);
    if (response.ttlMs) ttlMs = Math.min(response.ttlMs, ttlMs ?? response.ttlMs);
  }
  for (const name of desired.resources.keys()) withheld.delete(name);
  return { ok: true, desired, withheld, places, awaitedDetails, context, ttlMs, results, conditions };
}
