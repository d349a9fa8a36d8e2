import type { CompositionSpec } from '@leafward/core/api';
import type { JsonObject } from '@leafward/core/objects';
import { subfield } from './fault.ts';
import type { Segment } from './field-path.ts';
import { builtInFor } from './functions/built-ins.ts';
import { patchAndTransform } from './functions/patch-and-transform.ts';
import { compileRegexp } from './regexp.ts';
import { isPipeline } from './resources-mode.ts';
import { compileTemplates, type Templates } from './templates/compile.ts';
import { FUNCTION, RESOURCES_MODE } from './templates/dialect.ts';
import type { Patch } from './templates/patch.ts';

/** A field that a patch reads or writes. `field` is where the Composition says so. */
export type FieldUse = Readonly<{ field: string; of: 'composite' | JsonObject; path: readonly Segment[] }>;

export type Outline = Readonly<{
  bases: readonly Readonly<{ field: string; base: JsonObject }>[];
  uses: readonly FieldUse[];
}>;

const tools = { regexp: compileRegexp, strict: false };

/** What the templates of a Composition without faults touch, to be checked against schemas. */
export function outlineOf(spec: CompositionSpec): Outline {
  const steps: [string, Templates][] = isPipeline(spec)
    ? (spec.pipeline ?? []).flatMap((step, index) =>
        builtInFor(step)?.compile === patchAndTransform
          ? [[`spec.pipeline[${index}].input`, compileTemplates(step.input, { ...tools, dialect: FUNCTION })]]
          : [],
      )
    : [['spec', compileTemplates(spec, { ...tools, dialect: RESOURCES_MODE })]];
  return {
    bases: steps.flatMap(([parent, { templates }]) =>
      templates.flatMap(({ field, base }) =>
        base ? [{ field: subfield(parent, `${field}.base`), base }] : [],
      ),
    ),
    uses: steps.flatMap(([parent, { templates, environmentPatches }]) => [
      ...environmentPatches.flatMap((patch) => usesOf(patch, parent)),
      ...templates.flatMap(({ patches, base }) => patches.flatMap((patch) => usesOf(patch, parent, base))),
    ]),
  };
}

function usesOf({ field, from, to, sources, target }: Patch, parent: string, base?: JsonObject): FieldUse[] {
  const ends = [...sources.map(({ path }) => [from, path] as const), [to, target] as const];
  return ends.flatMap(([place, path]) => {
    const of = place === 'composite' ? place : place === 'resource' && base;
    return of ? [{ field: subfield(parent, field), of, path: path() }] : [];
  });
}
