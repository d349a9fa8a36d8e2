import type { Labels, Manifest } from '@leafward/model';
import * as z from 'zod';
import { at, each, Fault, need } from '../fault.ts';
import { parseFieldPath, readPath, type Segment } from '../field-path.ts';
import { compareText } from '../values.ts';

// function-environment-configs and function-extra-resources select objects by labels in the same way.

export const resolutionPolicy = () => z.enum(['Required', 'Optional']).nullish();

export function selectorShape() {
  const [text, count] = [z.string().nullish(), z.int().min(0).nullish()];
  const label = z.object({
    type: z.enum(['FromCompositeFieldPath', 'Value']).nullish(),
    key: z.string(),
    value: text,
    valueFromFieldPath: text,
    fromFieldPathPolicy: resolutionPolicy(),
  });
  return z.object({
    minMatch: count,
    maxMatch: count,
    sortByFieldPath: text,
    matchLabels: z.array(label).nullish(),
  });
}

export type LabelSelector = Readonly<{
  /** Undefined when all of them are optional and missing. */
  labelsFor(composite: Manifest): Labels | undefined;
  /** Sorts what matched, and takes as many as are wanted. `plural` names them in a fault. */
  choose(found: readonly Manifest[], plural: string): readonly Manifest[];
}>;

export function compileLabelSelector(spec: z.output<ReturnType<typeof selectorShape>>): LabelSelector {
  const { minMatch, maxMatch, sortByFieldPath, matchLabels } = spec;
  const sortPath = at('sortByFieldPath', () => parseFieldPath(sortByFieldPath || 'metadata.name'));
  const labels = each('matchLabels', matchLabels, (label) => {
    if (label.type === 'Value') {
      const value = need(label, 'value');
      return () => [[label.key, value] as const];
    }
    const text = need(label, 'valueFromFieldPath');
    const path = at('valueFromFieldPath', () => parseFieldPath(text));
    return (composite: Manifest) => {
      const value = stringAt(composite, path);
      if (value !== undefined) return [[label.key, value] as const];
      if (label.fromFieldPathPolicy === 'Optional') return [];
      throw new Fault(`the composite has no string at ${text}, which is required`);
    };
  });
  return {
    labelsFor(composite) {
      const entries = each('selector.matchLabels', labels, (label) => label(composite)).flat();
      return entries.length > 0 ? Object.fromEntries(entries) : undefined;
    },
    choose(found, plural) {
      if (found.length < (minMatch ?? 0))
        throw new Fault(`matches ${found.length} ${plural}, but needs at least ${minMatch}`);
      return found
        .toSorted((a, b) => compare(readPath(a, sortPath), readPath(b, sortPath)))
        .slice(0, maxMatch ?? undefined);
    },
  };
}

/** A path that leads through something other than an object counts as missing too. */
function stringAt(composite: Manifest, path: readonly Segment[]): string | undefined {
  try {
    const value = readPath(composite, path);
    return typeof value === 'string' ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A missing value sorts as the zero of the other's type. */
function compare(first: unknown, second: unknown): number {
  const zero = typeof (first ?? second) === 'number' ? 0 : '';
  const [a, b] = [first ?? zero, second ?? zero];
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  if (typeof a === 'string' && typeof b === 'string') return compareText(a, b);
  throw new Fault('the values must be all strings or all numbers', 'selector.sortByFieldPath');
}
