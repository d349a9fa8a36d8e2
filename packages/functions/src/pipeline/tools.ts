import type { Tools } from './step.ts';

/** The engines for regular expressions and CEL are large, and few Compositions have a use for them. */
export async function toolsFor(input: unknown): Promise<Tools> {
  const text = JSON.stringify(input ?? null);
  return {
    regexp: /"(regexp|sequence)":/.test(text) ? (await import('../regexp.ts')).compileRegexp : notLoaded,
    cel: /"(condition|celHealthCheck\w+)":/.test(text) ? (await import('../cel.ts')).compileCel : notLoaded,
    strict: false,
  };
}

function notLoaded(): never {
  throw new Error('an engine was needed that was not loaded');
}
