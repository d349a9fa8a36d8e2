import { digRecord, type JsonObject, type Manifest } from '@leafward/model';
import * as z from 'zod';
import type { ResourceSelector } from '../contract.ts';
import { at, each, Fault, need, parseShape } from '../fault.ts';
import { parseFieldPath, readPath, type Segment, writePath } from '../field-path.ts';
import type { BuiltIn, Runner } from '../pipeline/step.ts';
import { jsonObject } from '../templates/schema.ts';
import { compareText, overlay } from '../values.ts';
import { environmentIn, withEnvironment } from './environment.ts';

const ENVIRONMENT_CONFIG = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };

const settingsSchema = () => {
  const text = z.string().nullish();
  const count = z.int().min(0).nullish();
  const policy = z.enum(['Required', 'Optional']).nullish();
  const label = z.object({
    type: z.enum(['FromCompositeFieldPath', 'Value']).nullish(),
    key: z.string(),
    value: text,
    valueFromFieldPath: text,
    fromFieldPathPolicy: policy,
  });
  const selector = z.object({
    mode: z.enum(['Single', 'Multiple']).nullish(),
    minMatch: count,
    maxMatch: count,
    sortByFieldPath: text,
    matchLabels: z.array(label).nullish(),
  });
  const source = z.object({
    type: z.enum(['Reference', 'Selector']).nullish(),
    ref: z.object({ name: z.string() }).nullish(),
    selector: selector.nullish(),
    toFieldPath: text,
  });
  return z.object({
    defaultData: jsonObject.nullish(),
    environmentConfigs: z.array(source).nullish(),
    policy: z.object({ resolution: policy }).nullish(),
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

function compileSelector({ mode, minMatch, maxMatch, sortByFieldPath, matchLabels }: SelectorSpec): Source {
  const sortPath = at('sortByFieldPath', () => parseFieldPath(sortByFieldPath || 'metadata.name'));
  const labels = each('matchLabels', matchLabels, (label) => {
    if (label.type === 'Value') {
      const value = need(label, 'value');
      return () => [[label.key, value] as const];
    }
    const text = need(label, 'valueFromFieldPath');
    const path = at('valueFromFieldPath', () => parseFieldPath(text));
    return (composite: Manifest) => {
      const value = readPath(composite, path);
      if (typeof value === 'string') return [[label.key, value] as const];
      if (label.fromFieldPathPolicy === 'Optional') return [];
      throw new Fault(`the composite has no string at ${text}, which is required`);
    };
  });
  return {
    selectorFor(composite) {
      const entries = each('selector.matchLabels', labels, (label) => label(composite)).flat();
      return entries.length > 0
        ? { ...ENVIRONMENT_CONFIG, matchLabels: Object.fromEntries(entries) }
        : undefined;
    },
    choose(found) {
      const mismatch = (wanted: string) =>
        new Fault(`matches ${found.length} EnvironmentConfigs, but needs ${wanted}`);
      if (mode !== 'Multiple' && found.length !== 1) throw mismatch('exactly one');
      if (mode !== 'Multiple') return found;
      if (found.length < (minMatch ?? 0)) throw mismatch(`at least ${minMatch}`);
      return found
        .toSorted((a, b) => compare(readPath(a, sortPath), readPath(b, sortPath)))
        .slice(0, maxMatch ?? undefined);
    },
  };
}

/** A missing value sorts as the zero of the other's type. */
function compare(first: unknown, second: unknown): number {
  const zero = typeof (first ?? second) === 'number' ? 0 : '';
  const [a, b] = [first ?? zero, second ?? zero];
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  if (typeof a === 'string' && typeof b === 'string') return compareText(a, b);
  throw new Fault('the values must be all strings or all numbers', 'selector.sortByFieldPath');
}
