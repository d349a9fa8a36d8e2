import * as z from 'zod';
import { compileCel } from '../../cel.ts';
import { at, each, parseShape } from '../../fault.ts';
import type { BuiltIn } from '../../pipeline/step.ts';
import { compileRegexp } from '../../regexp.ts';
import { celVariablesOf } from '../cel-variables.ts';

const INPUT = z.strictObject({
  apiVersion: z.string().nullish(),
  kind: z.string().nullish(),
  metadata: z.unknown().optional(),
  filters: z.array(z.strictObject({ name: z.string(), expression: z.string() })).nullish(),
});

/** Drops each wanted resource whose name is matched by a filter whose expression is false. */
export const celFilter: BuiltIn = (input = {}) => {
  const filters = each('filters', parseShape(INPUT, input).filters, ({ name, expression }) => ({
    // There is no group around the name, so `a|b` means "begins with a, or ends with b", as in the real function.
    matches: at('name', () => compileRegexp(`^${name}$`)),
    holds: at('expression', () => compileCel(expression)),
  }));

  return (request) => {
    const variables = celVariablesOf(request);
    const unmet = each('filters', filters, (filter) =>
      at('expression', () => filter.holds(variables)) ? [] : [filter],
    ).flat();
    const kept = [...request.desired.resources].filter(
      ([name]) => !unmet.some(({ matches }) => matches(name)),
    );
    return { desired: { ...request.desired, resources: new Map(kept) }, awaitedDetails: [] };
  };
};
