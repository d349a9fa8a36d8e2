import { asStored, fieldSchema, type Segment } from '@leafward/functions';
import { digArray, digRecord, isRecord, type JsonObject, type Manifest } from '@leafward/model';
import { didYouMean } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import { checkConstraints, missedType } from './constraints.ts';
import { checkMetadata } from './metadata.ts';
import type { Violation } from './violation.ts';

/** After one of these the API server evaluates no rules, which could not rely on the schema. */
const BLOCKS_RULES: readonly Violation['type'][] = ['wrongType', 'missing', 'notAllowed', 'tooLarge'];

type Visit = (value: unknown, schema: JsonObject, path: Path) => void;

function checkValue(value: unknown, schema: JsonObject, path: Path, visit?: Visit): Violation[] {
  const type = missedType(value, schema);
  if (type) {
    const hint = type === 'string' && typeof value !== 'object' ? ': put it in quotes' : '';
    return [{ path, type: 'wrongType', cause: `must be ${type}${hint}` }];
  }
  if (value === null) return [];
  visit?.(value, schema, path);
  const inside = (item: unknown, inner: JsonObject | undefined, step: string | number) =>
    inner && item !== undefined ? checkValue(item, inner, [...path, step], visit) : [];
  const schemaOf = (field: string) =>
    digRecord(schema, 'properties', field) ?? digRecord(schema, 'additionalProperties');
  return [
    ...checkConstraints(value, schema, path),
    ...checkChoices(value, schema, path),
    ...(Array.isArray(value)
      ? value.flatMap((item, index) => inside(item, digRecord(schema, 'items'), index))
      : []),
    ...Object.entries(digRecord(value) ?? {}).flatMap(([field, item]) =>
      inside(item ?? undefined, schemaOf(field), field),
    ),
  ];
}

/** Where no branch of a choice fits, the choice is reported, and not every branch. */
function checkChoices(value: unknown, schema: JsonObject, path: Path): Violation[] {
  const branches = (keyword: string) =>
    digArray(schema, keyword)
      .filter(isRecord)
      .map((branch) => checkValue(value, branch, path));
  const fits = (violations: readonly Violation[]) => violations.length === 0;
  const [anyOf, oneOf, not] = [branches('anyOf'), branches('oneOf'), digRecord(schema, 'not')];
  const causes = [
    anyOf.length > 0 && !anyOf.some(fits) && 'must match a schema in anyOf',
    oneOf.length > 0 && oneOf.filter(fits).length !== 1 && 'must match exactly one schema in oneOf',
    not && fits(checkValue(value, not, path)) && 'must not match the schema in not',
  ];
  return [
    ...branches('allOf').flat(),
    ...causes.flatMap((cause): Violation[] => (cause ? [{ path, type: 'invalid', cause }] : [])),
  ];
}

/** The schema at a path: empty where anything may be, undefined where nothing can. */
export function schemaAt(root: JsonObject, path: readonly Segment[]): JsonObject | undefined {
  let schema = root;
  for (const [depth, segment] of path.entries()) {
    const isIndex = typeof segment === 'number' || (segment === '*' && schema.type === 'array');
    if (!schema.type || (segment === '*' && schema.type === 'object')) return {};
    if (schema.type !== (isIndex ? 'array' : 'object')) return undefined;
    const next = isIndex
      ? (digRecord(schema, 'items') ?? 'open')
      : fieldSchema(schema, String(segment), depth === 0);
    if (next === undefined || next === 'open') return next && {};
    schema = next;
  }
  return schema;
}

/** `did you mean …`, for a field that the schema lacks. */
const fieldHint = (schema: JsonObject, path: readonly Segment[]): string =>
  didYouMean(
    String(path.at(-1)),
    Object.keys(digRecord(schemaAt(schema, path.slice(0, -1)), 'properties') ?? {}),
  );

/** The API server ignores the status of what is applied. */
function asApplied({ status: _, ...applied }: Manifest, schema: JsonObject) {
  const { stored, unknown } = asStored(applied as Manifest, schema);
  const violations = unknown.map(
    (path): Violation => ({ path, type: 'unknownField', cause: `unknown field${fieldHint(schema, path)}` }),
  );
  return { stored, violations: [...checkMetadata(applied.metadata), ...violations] };
}

/** What kubectl refuses of any object, whatever its fields mean. */
export const checkFields = (object: Manifest, schema: JsonObject): Violation[] =>
  asApplied(object, schema).violations;

/** Why the API server would refuse to create the object. */
export async function checkObject(object: Manifest, schema: JsonObject): Promise<Violation[]> {
  const { stored, violations } = asApplied(object, schema);
  const withRules: Parameters<Visit>[] = [];
  const found = violations.concat(
    checkValue(stored, schema, [], (...place) => {
      if (place[1]['x-kubernetes-validations']) withRules.push(place);
    }),
  );
  if (withRules.length === 0 || found.some(({ type }) => BLOCKS_RULES.includes(type))) return found;
  const { checkRules } = await import('./rules/rules.ts');
  return found.concat(withRules.flatMap((place) => checkRules(...place)));
}
