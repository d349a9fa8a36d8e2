import type { CompositionSpec } from '@leafward/model/api';
import { builtInFor } from './built-ins/built-ins.ts';
import type { InstalledFunction } from './contract.ts';
import { at, each, Fault, faultsOf } from './fault.ts';
import { compileResourcesMode, isPipeline } from './resources-mode.ts';

const STRICT = { strict: true };

/** The faults that show without a composite. */
export function compositionFaults(spec: CompositionSpec): readonly Fault[] {
  try {
    at('spec', () => (isPipeline(spec) ? checkPipeline(spec) : compileResourcesMode(spec, STRICT)));
    return [];
  } catch (error) {
    return faultsOf(error);
  }
}

/** Each reads `field: cause`. */
export const compositionProblems = (spec: CompositionSpec): string[] =>
  compositionFaults(spec).map((fault) => fault.message);

/**
 * The faults in the inputs of the built-ins that are loaded when needed, such as a Go template that does not parse.
 * What only the built-in lacks is no fault where a cluster would run the package.
 */
export async function templateFaults(
  { pipeline }: CompositionSpec,
  installedFunction: (name: string) => InstalledFunction,
): Promise<Fault[]> {
  const faults = (pipeline ?? []).map(async (step, index) => {
    const field = `spec.pipeline[${index}]`;
    const installed = installedFunction(step.functionRef.name);
    try {
      const compile = await at(`${field}.functionRef`, () =>
        builtInFor(step, { ...installed, isOffline: true }),
      )?.load?.();
      at(`${field}.input`, () => compile?.(step.input));
      return [];
    } catch (error) {
      return faultsOf(error).filter((fault) => !fault.isUnsupported || builtInFor(step, installed));
    }
  });
  return (await Promise.all(faults)).flat();
}

function checkPipeline({ pipeline }: CompositionSpec): void {
  if (!pipeline?.length) throw new Fault('needs at least one step', 'pipeline');
  each('pipeline', pipeline, (step, index) => {
    if (pipeline.findIndex((other) => other.step === step.step) < index) {
      throw new Fault(`"${step.step}" is used twice`, 'step');
    }
    each('credentials', step.credentials, ({ source, secretRef }) => {
      if (source === 'Secret' && !secretRef) throw new Fault('is required', 'secretRef');
    });
    at('input', () => builtInFor(step)?.compile?.(step.input, STRICT));
  });
}
