import { type ConnectionDetails, keyOf, messageOf, sameJson } from '@leafward/model';
import type { FunctionRequest, Requirements } from '../built-ins/api.ts';
import type { Surroundings } from '../contract.ts';
import { Fault } from '../fault.ts';
import { LIMITS } from '../limits.ts';
import { compareText } from '../values.ts';
import type { Step, StepResponse } from './step.ts';

type Start = Pick<FunctionRequest, 'observed' | 'desired' | 'context'>;

/** Calls one step until it has everything that it asks for. */
export async function callStep(step: Step, start: Start, surroundings: Surroundings): Promise<StepResponse> {
  const declared = declaredRequirements(step);
  let request: FunctionRequest = {
    ...start,
    input: step.input,
    credentials: await credentialsOf(step, surroundings),
    ...(await fulfil(declared, surroundings)),
  };
  let asked: Requirements = { resources: {}, schemas: {} };
  for (let call = 1; call <= LIMITS.callsPerStep; call++) {
    const response = await step.run(request);
    const context = response.context ?? request.context;
    const { resources = {}, schemas = {} } = response.requirements ?? {};
    const fatal = response.results?.some(({ severity }) => severity === 'Fatal');
    if (fatal || sameJson({ resources, schemas }, asked)) return { ...response, context };
    asked = { resources, schemas };
    const all = {
      resources: { ...declared.resources, ...resources },
      schemas: { ...declared.schemas, ...schemas },
    };
    request = { ...request, context, ...(await fulfil(all, surroundings)) };
  }
  throw new Fault(`its requirements were still changing after ${LIMITS.callsPerStep} calls`);
}

function declaredRequirements({ requirements }: Step): Requirements {
  const { requiredResources = [], requiredSchemas = [] } = requirements ?? {};
  return {
    resources: Object.fromEntries(
      requiredResources.map(({ requirementName, name, ...rest }) => [
        requirementName,
        { ...rest, matchName: name },
      ]),
    ),
    schemas: Object.fromEntries(
      requiredSchemas.map(({ requirementName, ...kind }) => [requirementName, kind]),
    ),
  };
}

async function fetchAll<Query, Answer>(
  what: string,
  queries: Readonly<Record<string, Query>>,
  fetch: (query: Query) => Promise<Answer>,
): Promise<Map<string, Answer>> {
  const answers = Object.entries(queries).map(async ([name, query]) => {
    try {
      return [name, await fetch(query)] as const;
    } catch (error) {
      throw new Fault(`cannot get the ${what} "${name}": ${messageOf(error)}`);
    }
  });
  return new Map(await Promise.all(answers));
}

async function fulfil({ resources = {}, schemas = {} }: Requirements, surroundings: Surroundings) {
  return {
    requiredResources: await fetchAll('required resource', resources, async (selector) => {
      const found = await surroundings.requiredResources(selector);
      // A space sorts before every character of a name, so this orders by namespace and then by name.
      return found.toSorted((a, b) =>
        compareText(keyOf(a).replaceAll('/', ' '), keyOf(b).replaceAll('/', ' ')),
      );
    }),
    requiredSchemas: await fetchAll('required schema', schemas, (kind) => surroundings.requiredSchema(kind)),
  };
}

function credentialsOf(
  { credentials = [] }: Step,
  surroundings: Surroundings,
): Promise<Map<string, ConnectionDetails>> {
  const secrets = credentials.flatMap(({ name, source, secretRef }) =>
    source === 'Secret' && secretRef ? [[name, secretRef] as const] : [],
  );
  return fetchAll('credential', Object.fromEntries(secrets), (ref) => surroundings.secret(ref));
}
