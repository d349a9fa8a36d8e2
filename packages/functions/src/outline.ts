import type { JsonObject } from '@leafward/model';
import type { CompositionSpec } from '@leafward/model/api';
import { builtInFor } from './built-ins/built-ins.ts';
import { patchAndTransform } from './built-ins/patch-and-transform/index.ts';
import { subfield } from './fault.ts';
import type { Segment } from './field-path.ts';
import { isPipeline } from './resources-mode.ts';
import { compileTemplates, type Templates } from './templates/compile.ts';
import { type Dialect, FUNCTION, RESOURCES_MODE } from './templates/dialect.ts';
import type { Patch, Place } from './templates/patch.ts';
import { probeFormats } from './templates/probe.ts';
import { templatesSchema } from './templates/schema.ts';

/** A field that a patch reads or writes. `of` is absent where no schema could be known. */
export type FieldUse = Readonly<{ of?: 'composite' | JsonObject; path: readonly Segment[] }>;

export type PatchOutline = Readonly<{
  /** Where it is written in the Composition. */
  field: string;
  sources: readonly FieldUse[];
  target: FieldUse;
  /** What Go would print in place of a value, given the schema type of each source. */
  complaint(types: readonly unknown[]): string | undefined;
}>;

export type Outline = Readonly<{
  names: readonly string[];
  /** A template, or a function that is not built in, may compose more than `names`. */
  mayComposeMore: boolean;
  bases: readonly Readonly<{ field: string; base: JsonObject }>[];
  patches: readonly PatchOutline[];
}>;

/** What the templates of a Composition without faults touch, to be checked against schemas. */
export function outlineOf(spec: CompositionSpec): Outline {
  const steps: [string, Templates][] = isPipeline(spec)
    ? (spec.pipeline ?? []).flatMap((step, index) =>
        builtInFor(step)?.compile === patchAndTransform
          ? [
              [
                `spec.pipeline[${index}].input`,
                compileTemplates(step.input, { strict: false, dialect: FUNCTION }),
              ],
            ]
          : [],
      )
    : [['spec', compileTemplates(spec, { strict: false, dialect: RESOURCES_MODE })]];
  return {
    names: steps.flatMap(([, { templates }]) => templates.map(({ name }) => name)),
    mayComposeMore: isPipeline(spec) && !spec.pipeline?.every((step) => builtInFor(step)?.compile),
    bases: steps.flatMap(([parent, { templates }]) =>
      templates.flatMap(({ field, base }) =>
        base ? [{ field: subfield(parent, `${field}.base`), base }] : [],
      ),
    ),
    patches: steps.flatMap(([parent, { templates, environmentPatches, dialect }]) => [
      ...environmentPatches.map((patch) => outlineOfPatch(patch, dialect, parent)),
      ...templates.flatMap(({ patches, base }) =>
        patches.map((patch) => outlineOfPatch(patch, dialect, parent, base)),
      ),
    ]),
  };
}

function outlineOfPatch(patch: Patch, dialect: Dialect, parent: string, base?: JsonObject): PatchOutline {
  const objects: Partial<Record<Place, FieldUse['of']>> = { composite: 'composite', resource: base };
  return {
    field: subfield(parent, patch.field),
    sources: patch.sources.map(({ path }) => ({ of: objects[patch.from], path: path() })),
    target: { of: objects[patch.to], path: patch.target() },
    complaint: (types) => probeFormats(patch, dialect, types),
  };
}

/** The unknown fields in the templates of Resources mode, which nothing refuses and nothing reads. */
export function ignoredFields({ resources, patchSets }: CompositionSpec): Segment[][] {
  const { error } = templatesSchema(FUNCTION).safeParse({ resources, patchSets });
  return (error?.issues ?? []).flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => ['spec', ...(issue.path as Segment[]), key])
      : [],
  );
}
