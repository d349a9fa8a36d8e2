import type { Manifest } from '@leafward/model';
import * as z from 'zod';
import type { ResourceSelector } from '../../contract.ts';
import { at, each, Fault, need, parseShape } from '../../fault.ts';
import type { BuiltIn } from '../../pipeline/step.ts';
import { EXTRA_RESOURCES_KEY } from '../environment.ts';
import { compileLabelSelector, resolutionPolicy, selectorShape } from '../selectors.ts';

const text = z.string().nullish();

const SOURCE = z.strictObject({
  apiVersion: z.string(),
  kind: z.string(),
  namespace: text,
  into: z.string(),
  type: z.enum(['Reference', 'Selector']).nullish(),
  ref: z.strictObject({ name: z.string().min(1) }).nullish(),
  selector: selectorShape().strict().nullish(),
});

const INPUT = z.strictObject({
  apiVersion: text,
  kind: text,
  metadata: z.unknown().optional(),
  spec: z
    .strictObject({
      extraResources: z.array(SOURCE).nullish(),
      context: z.strictObject({ key: text }).nullish(),
      policy: z.strictObject({ resolution: resolutionPolicy() }).nullish(),
    })
    .prefault({}),
});

type Source = Readonly<{
  into: string;
  /** Undefined when all of its labels are optional and missing. */
  selectorFor(composite: Manifest): ResourceSelector | undefined;
  /** Undefined leaves it out of the context. */
  choose(found: readonly Manifest[]): readonly Manifest[] | undefined;
}>;

const LIST = 'spec.extraResources';

/** Fetches objects, and puts them into the context for the later steps, as a list for each `into`. */
export const extraResources: BuiltIn = (input = {}) => {
  const { spec } = parseShape(INPUT, input);
  const sources = each(LIST, spec.extraResources, (it) =>
    compileSource(it, spec.policy?.resolution === 'Optional'),
  );

  return ({ observed, context, requiredResources }) => {
    const wanted = each(LIST, sources, ({ into, selectorFor }) => {
      const selector = selectorFor(observed.composite.resource);
      return selector ? [[into, selector] as const] : [];
    }).flat();
    const requirements = { resources: Object.fromEntries(wanted) };
    if (requiredResources.size === 0 || wanted.some(([into]) => !requiredResources.has(into)))
      return { requirements, awaitedDetails: [] };

    const lists = each(LIST, sources, ({ into, choose }) => {
      const found = requiredResources.get(into);
      if (!found) throw new Fault('the composite has a value for none of the labels', 'selector.matchLabels');
      const chosen = choose(found);
      return chosen ? [[into, chosen] as const] : [];
    });
    return {
      requirements,
      awaitedDetails: [],
      context: { ...context, [spec.context?.key ?? EXTRA_RESOURCES_KEY]: Object.fromEntries(lists.flat()) },
    };
  };
};

function compileSource(spec: z.output<typeof SOURCE>, isOptional: boolean): Source {
  const { apiVersion, kind, into } = spec;
  const scope = { apiVersion, kind, namespace: spec.namespace || undefined };
  if (spec.type === 'Selector') {
    const selector = need(spec, 'selector');
    const { labelsFor, choose } = at('selector', () => compileLabelSelector(selector));
    return {
      into,
      selectorFor(composite) {
        const matchLabels = labelsFor(composite);
        return matchLabels && { ...scope, matchLabels };
      },
      choose: (found) => choose(found, `objects of kind ${kind}`),
    };
  }
  const { name } = need(spec, 'ref');
  return {
    into,
    selectorFor: () => ({ ...scope, matchName: name }),
    choose(found) {
      if (found.length > 1)
        throw new Fault(`${found.length} objects of kind ${kind} are named "${name}": give a namespace`);
      if (found.length === 0 && !isOptional) throw new Fault(`there is no ${kind} named "${name}"`);
      return found.length > 0 ? found : undefined;
    },
  };
}
