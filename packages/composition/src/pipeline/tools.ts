import type { Tools } from './step.ts';

/** The regular expression engine is large, and few Compositions have a use for it. */
export async function toolsFor(input: unknown): Promise<Tools> {
  const mayNeedRegexp = /"(regexp|sequence)":/.test(JSON.stringify(input ?? null));
  const regexp = mayNeedRegexp ? (await import('../regexp.ts')).compileRegexp : notLoaded;
  return { regexp, badPaths: 'failOnUse' };
}

function notLoaded(): never {
  throw new Error('the regular expression engine was not loaded');
}
