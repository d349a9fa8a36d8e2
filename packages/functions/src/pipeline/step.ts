import type { JsonObject, SequencePlace } from '@leafward/model';
import type { PipelineStep } from '@leafward/model/api';
import type { FunctionRequest, FunctionResponse } from '../built-ins/api.ts';
import type { Compiler } from '../templates/compiler.ts';

/** A resource that is wanted, but cannot be written yet. `resource` is as far as it got. */
export type Withheld = Readonly<{ resource: JsonObject; message: string }>;

/** Built-in functions can say more than the protocol carries. */
export type StepResponse = FunctionResponse &
  Readonly<{
    withheld?: ReadonlyMap<string, Withheld>;
    places?: readonly (readonly [resourceName: string, place: SequencePlace])[];
    /** The connection details that it would give if their sources existed. Absent if it cannot tell. */
    awaitedDetails?: readonly string[];
  }>;

export type Runner = (request: FunctionRequest) => StepResponse | Promise<StepResponse>;

/** Checks and prepares a step's input, once for all composites. */
export type BuiltIn = (input: JsonObject | undefined, options?: Pick<Compiler, 'strict'>) => Runner;

/** Marks a requirement that was made in the protocol's older field, since the answer must go to the older field too. */
export const OLD_REQUIREMENT = 'extra_resources/';

/** The steps that stand for Resources mode have no name. */
export type Step = Partial<PipelineStep> & Readonly<{ run: Runner }>;
