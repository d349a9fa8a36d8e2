import { digRecord, type JsonObject, type Manifest } from '@leafward/model';
import * as z from 'zod';
import type { ResourceSelector } from '../../contract.ts';
import { at, each, Fault, need, parseShape } from '../../fault.ts';
import { parseFieldPath, type Segment, writePath } from '../../field-path.ts';
import type { BuiltIn, Runner } from '../../pipeline/step.ts';
import { jsonObject } from '../../templates/schema.ts';
import { overlay } from '../../values.ts';
import { environmentIn, withEnvironment } from '../environment.ts';
import { compileLabelSelector, resolutionPolicy, selectorShape } from '../selectors.ts';

const ENVIRONMENT_CONFIG = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };

const settingsSchema = () => {
  const text = z.string().nullish();
  const selector = selectorShape().extend({ mode: z.enum(['Single', 'Multiple']).nullish() });
  const source = z.object({
    type: z.enum(['Reference', 'Selector']).nullish(),
    ref: z.object({ name: z.string() }).nullish(),
    selector: selector.nullish(),
    toFieldPath: text,
  });
  return z.object({
    defaultData: jsonObject.nullish(),
    environmentConfigs: z.array(source).nullish(),
    policy: z.object({ resolution: resolutionPolicy() }).nullish(),
  });
};

type Settings = z.output<ReturnType<typeof settingsSchema>>;
type SourceSpec = NonNullable<Settings['environmentConfigs']>[number];
type SelectorSpec = NonNullable<SourceSpec['selector']>;

type Source = Readonly<{
  /** Undefined when all of its labels are optional and missing. */
  selectorFor(composite: Manifest): ResourceSelector | undefined;
  choose(found: readonly Manifest[]): readonly Manifest[];
}>;

export const environmentConfigs: BuiltIn = (input) => {
  const settings = digRecord(input, 'spec');
  return settings?.environmentConfigs ? compileEnvironment(settings, 'spec') : () => ({});
};

/** Also serves the `environment` of a Composition in Resources mode, which has the same fields. */
export function compileEnvironment(input: JsonObject, field: string): Runner {
  const { defaultData, environmentConfigs, policy } = at(field, () => parseShape(settingsSchema(), input));
  const list = `${field}.environmentConfigs`;
  const sources = each(list, environmentConfigs, (spec, index) => {
    const { toFieldPath } = spec;
    return {
      ...compileSource(spec, policy?.resolution === 'Optional'),
      key: `environment-config-${index}`,
      target: toFieldPath ? at('toFieldPath', () => parseFieldPath(toFieldPath)) : undefined,
    };
  });

  return ({ observed, context, requiredResources }) => {
    const wanted = each(list, sources, ({ key, selectorFor }) => {
      const selector = selectorFor(observed.composite.resource);
      return selector ? [[key, selector] as const] : [];
    }).flat();
    const requirements = { resources: Object.fromEntries(wanted) };
    if (wanted.some(([key]) => !requiredResources.has(key))) return { requirements };

    const data = each(list, sources, ({ key, choose, target }) => {
      const found = requiredResources.get(key);
      return found ? choose(found).map((config) => dataOf(config, target)) : [];
    });
    const layers = [environmentIn(context), data.flat().reduce(overlay, {})];
    return {
      requirements,
      awaitedDetails: [],
      context: withEnvironment(context, layers.reduce(overlay, defaultData ?? {})),
    };
  };
}

function dataOf(config: Manifest, target: readonly Segment[] | undefined): JsonObject {
  const data = digRecord(config, 'data') ?? {};
  if (!target) return data;
  const nested = {};
  writePath(nested, target, data);
  return nested;
}

function compileSource(spec: SourceSpec, optional: boolean): Source {
  if (spec.type === 'Selector') {
    const selector = need(spec, 'selector');
    return at('selector', () => compileSelector(selector));
  }
  const { name } = need(spec, 'ref');
  return {
    selectorFor: () => ({ ...ENVIRONMENT_CONFIG, matchName: name }),
    choose(found) {
      if (found.length === 0 && !optional) throw new Fault(`there is no EnvironmentConfig named "${name}"`);
      return found;
    },
  };
}

function compileSelector(spec: SelectorSpec): Source {
  const { labelsFor, choose } = compileLabelSelector(spec);
  return {
    selectorFor(composite) {
      const matchLabels = labelsFor(composite);
      return matchLabels && { ...ENVIRONMENT_CONFIG, matchLabels };
    },
    choose(found) {
      if (spec.mode === 'Multiple') return choose(found, 'EnvironmentConfigs');
      if (found.length !== 1)
        throw new Fault(`matches ${found.length} EnvironmentConfigs, but needs exactly one`);
      return found;
    },
  };
}
