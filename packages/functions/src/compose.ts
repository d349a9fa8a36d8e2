import { assemble } from './assemble.ts';
import type { WantedResource } from './built-ins/api.ts';
import type { Composed, ComposeRequest, Failed, Observed, Surroundings } from './contract.ts';
import { faultsOf } from './fault.ts';
import { firstOfEach, type Pairs, pair } from './pairing.ts';
import { type PipelineOutput, runSteps } from './pipeline/run-steps.ts';
import { isPipeline, type Program } from './resources-mode.ts';

const forFunctions = ({ object, connectionDetails }: Observed) => ({ resource: object, connectionDetails });

const wantedBy = ({ desired, withheld }: PipelineOutput) =>
  new Map<string, WantedResource>([...withheld, ...desired.resources]);

export async function compose(
  program: Program,
  request: ComposeRequest,
  surroundings: Surroundings,
): Promise<Composed | Failed> {
  const candidates = program.candidates(request);
  const run = (view: Pairs) => {
    const resources = new Map([...view].map(([name, observed]) => [name, forFunctions(observed)]));
    const observed = { composite: forFunctions(request.composite), resources };
    return runSteps(program.steps, observed, request.context ?? {}, surroundings);
  };

  const guess = firstOfEach(candidates);
  let outcome = await run(guess);
  if (!outcome.ok) return outcome;
  const wanted = wantedBy(outcome);
  let pairs = pair(wanted, candidates);

  // After a rename or a change of kind the steps saw the wrong object under a name, or none. They would
  // call it unready, or hold it back as new, so they run once more with the right ones.
  if ([...wanted.keys()].some((name) => pairs.get(name) !== guess.get(name))) {
    const paired = new Set(pairs.values());
    const unwanted = [...guess].filter(([name, observed]) => !wanted.has(name) && !paired.has(observed));
    outcome = await run(new Map([...unwanted, ...pairs]));
    if (!outcome.ok) return outcome;
    pairs = pair(wantedBy(outcome), candidates);
  }

  try {
    return assemble(
      outcome,
      pairs,
      request.composite.object,
      isPipeline(request.composition) ? 'apply' : 'merge',
    );
  } catch (error) {
    return { ...failure(error), results: outcome.results, conditions: outcome.conditions };
  }
}

export function failure(error: unknown): Failed {
  const message = faultsOf(error)
    .map((fault) => fault.message)
    .join('; ');
  return { ok: false, message, results: [], conditions: [] };
}
