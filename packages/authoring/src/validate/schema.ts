import type { Segment } from '@leafward/functions';
import { fieldSchema } from '@leafward/functions';
import { compileRegexp } from '@leafward/functions/regexp';
import { digRecord, type JsonObject, type Manifest } from '@leafward/model';
import type { Path } from '@leafward/model/yaml';
import type { ErrorObject } from 'ajv';
import draft04 from 'ajv-draft-04';

export type Violation = readonly [path: Path, cause: string];

/** The API server matches patterns with RE2. */
const regExp = Object.assign(
  (pattern: string) => {
    const search = compileRegexp(pattern);
    return { test: (text: string) => search(text) !== undefined, toString: () => pattern };
  },
  { code: 'RE2' },
);

// A CRD's schema is closest to draft 4 of JSON Schema.
const ajv = new draft04.default({
  allErrors: true,
  strict: false,
  validateFormats: false,
  validateSchema: false,
  logger: false,
  code: { regExp },
});

/** Throws if the schema itself is unsound. */
export function compileSchema(schema: JsonObject): (object: Manifest) => Violation[] {
  const check = ajv.compile(schema);
  return (object) => (check(object) ? [] : (check.errors ?? []).filter(isOwn).map(violationOf));
}

/** Where no branch of a choice fits, the choice is reported, and not every branch. */
const isOwn = ({ schemaPath }: ErrorObject) => !/\/(oneOf|anyOf)\/\d+\//.test(schemaPath);

function violationOf({ instancePath, keyword, params, message }: ErrorObject): Violation {
  const path = instancePath
    .split('/')
    .slice(1)
    .map((part) => (/^\d+$/.test(part) ? Number(part) : part.replaceAll('~1', '/').replaceAll('~0', '~')));
  if (keyword === 'required') return [[...path, params.missingProperty], 'is required'];
  if (keyword === 'enum')
    return [
      path,
      `must be one of ${params.allowedValues.map((value: unknown) => JSON.stringify(value)).join(', ')}`,
    ];
  return [path, message ?? keyword];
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
