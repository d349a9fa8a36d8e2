import { type JsonObject, UserError } from '@leafward/model';
import { at, each, Fault, need } from '../fault.ts';
import { expandWildcards, NullAtWildcard, readPath, type Segment, writePath } from '../field-path.ts';
import { sprintf } from '../go/sprintf.ts';
import { withIntegers, withoutIntegers } from '../go/types.ts';
import { LIMITS } from '../limits.ts';
import { sizeOf } from '../values.ts';
import { type Compiler, compilePath, type Path } from './compiler.ts';
import type { Dialect } from './dialect.ts';
import { type MergeRule, merge, mergeRuleOf } from './merge.ts';
import type { PatchSpec } from './schema.ts';
import { compileTransform, type Transform } from './transforms.ts';

export type Place = 'composite' | 'resource' | 'environment';
export type PatchType = Exclude<NonNullable<PatchSpec['type']>, 'PatchSet'>;
export type Route = readonly [from: Place, to: Place];

/** What patches may still write. */
export type Budget = { bytes: number };

export type Patch = Readonly<{
  /** Where it is written in the Composition. */
  field: string;
  from: Place;
  to: Place;
  sources: readonly Readonly<{ text: string; path: Path }>[];
  combineFormat?: string;
  transforms: readonly Transform[];
  target: Path;
  hasWildcard: boolean;
  skipsWildcardOverNull: boolean;
  required: boolean;
  merge?: MergeRule;
  /** How the finished value merges with the live resource's. */
  liveMerge?: MergeRule;
}>;

export const RESOURCE_ROUTES: Readonly<Record<PatchType, Route>> = {
  FromCompositeFieldPath: ['composite', 'resource'],
  CombineFromComposite: ['composite', 'resource'],
  ToCompositeFieldPath: ['resource', 'composite'],
  CombineToComposite: ['resource', 'composite'],
  FromEnvironmentFieldPath: ['environment', 'resource'],
  CombineFromEnvironment: ['environment', 'resource'],
  ToEnvironmentFieldPath: ['resource', 'environment'],
  CombineToEnvironment: ['resource', 'environment'],
};

export type Routes = Partial<typeof RESOURCE_ROUTES>;

export const ENVIRONMENT_ROUTES: Routes = {
  FromCompositeFieldPath: ['composite', 'environment'],
  ToEnvironmentFieldPath: ['composite', 'environment'],
  CombineFromComposite: ['composite', 'environment'],
  ToCompositeFieldPath: ['environment', 'composite'],
  FromEnvironmentFieldPath: ['environment', 'composite'],
  CombineToComposite: ['environment', 'composite'],
};

export const SECRET_NAME_ROUTES: Routes = {
  FromCompositeFieldPath: ['composite', 'resource'],
  CombineFromComposite: ['composite', 'resource'],
};

export function compilePatch(spec: PatchSpec, field: string, routes: Routes, compiler: Compiler): Patch {
  const { dialect } = compiler;
  const type = spec.type ?? 'FromCompositeFieldPath';
  const route = type === 'PatchSet' ? undefined : routes[type];
  if (!route) throw new Fault(`${type} cannot be used here`, 'type');
  if (compiler.strict) refuseIgnoredFields(spec, dialect);
  const combine = type.startsWith('Combine') ? need(spec, 'combine') : undefined;
  const source = (text: string) => ({ text, path: compilePath(text, 'fromFieldPath', compiler) });
  const sources = combine
    ? each('combine.variables', combine.variables, ({ fromFieldPath }) => source(fromFieldPath))
    : [source(need(spec, 'fromFieldPath'))];
  const target = combine ? need(spec, 'toFieldPath') : (spec.toFieldPath ?? need(spec, 'fromFieldPath'));
  const hasWildcard = !combine && target.includes('[*]');
  const rule = mergeRuleOf(spec.policy, dialect);
  const mergesWithLive = dialect.mergesWithLive && type.includes('FromComposite') && spec.toFieldPath;
  return {
    field,
    from: route[0],
    to: route[1],
    sources,
    combineFormat: combine?.string.fmt,
    transforms: each('transforms', spec.transforms, (transform) => compileTransform(transform, compiler)),
    target: compilePath(target, 'toFieldPath', compiler),
    hasWildcard,
    skipsWildcardOverNull: dialect.skipsWildcardOverNull,
    required: spec.policy?.fromFieldPath === 'Required',
    merge: combine && !dialect.mergesCombinedValues ? undefined : rule,
    liveMerge: mergesWithLive && !hasWildcard ? rule : undefined,
  };
}

/** Early releases of the function ignored these, and Compositions that were converted then still hold them. */
function refuseIgnoredFields({ policy, combine }: PatchSpec, dialect: Dialect): void {
  const other = dialect.mergeField === 'toFieldPath' ? 'mergeOptions' : 'toFieldPath';
  if (policy?.[other])
    throw new Fault(`has no effect here: use policy.${dialect.mergeField}`, `policy.${other}`);
  if (dialect.refusesUnknownFields && combine?.string.type)
    throw new Fault('has no effect', 'combine.string.type');
}

export class MissingSource extends Fault {}

/** Changes `to` in place, and says whether it did: an optional patch without its source does nothing. */
export function applyPatch(
  patch: Patch,
  from: unknown,
  to: JsonObject,
  readsIntegers: boolean,
  budget: Budget = { bytes: LIMITS.patchedBytes },
): boolean {
  const values = at(patch.field, () => patch.sources.map(({ path }) => readPath(from, path())));
  const missing = patch.sources[values.indexOf(undefined)];
  if (missing && patch.required) {
    throw new MissingSource(`the ${patch.from} has no ${missing.text}, which is required`, patch.field);
  }
  if (missing) return false;
  at(patch.field, () =>
    write(patch, to, resultOf(patch, readsIntegers ? values.map(withIntegers) : values), budget),
  );
  return true;
}

function resultOf({ combineFormat, transforms }: Patch, values: readonly unknown[]): unknown {
  return transforms.reduce(
    (value, transform, index) => at(`transforms[${index}]`, () => transform(value)),
    combineFormat === undefined ? values[0] : sprintf(combineFormat, values),
  );
}

function write(patch: Patch, to: JsonObject, result: unknown, budget: Budget): void {
  for (const path of patch.hasWildcard ? matchesOf(patch, to) : [patch.target()]) {
    budget.bytes -= sizeOf(result, budget.bytes);
    // No Fault, since that of one patch may be passed over.
    if (budget.bytes < 0)
      throw new UserError(
        `${patch.field}: what the patches write is larger than ${LIMITS.patchedBytes / 2 ** 20} MiB`,
      );
    const value = withoutIntegers(result);
    writePath(to, path, patch.merge ? merge(readPath(to, path), value, patch.merge) : value);
  }
}

function matchesOf(patch: Patch, to: JsonObject): Segment[][] {
  try {
    const paths = expandWildcards(to, patch.target());
    if (paths.length === 0) throw new Fault('the wildcard matches nothing', 'toFieldPath');
    return paths;
  } catch (error) {
    if (error instanceof NullAtWildcard && patch.skipsWildcardOverNull) return [];
    throw error;
  }
}

export function mergeWithLive(patch: Patch, live: JsonObject, rendered: JsonObject): void {
  const { liveMerge, target, field } = patch;
  if (!liveMerge) return;
  at(field, () => {
    const value = readPath(rendered, target());
    if (value === undefined) return;
    writePath(rendered, target(), withoutIntegers(merge(readPath(live, target()), value, liveMerge)));
  });
}

/** Under server-side apply, skipping a patch whose required source has vanished would erase its target. */
export function keepLiveValue(
  { to, target, hasWildcard, field }: Patch,
  live: JsonObject,
  rendered: JsonObject,
): void {
  if (to !== 'resource') return;
  at(field, () => {
    for (const path of hasWildcard ? expandWildcards(rendered, target()) : [target()]) {
      const value = readPath(live, path);
      if (value !== undefined) writePath(rendered, path, structuredClone(value));
    }
  });
}
