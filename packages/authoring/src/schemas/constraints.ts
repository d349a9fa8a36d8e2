// What one schema says of one value, in the dialect of OpenAPI that CRDs have.
import { parseQuantity } from '@leafward/functions';
import { dig, digArray, digString, isRecord, type JsonObject, sameJson } from '@leafward/model';
import type { Path } from '@leafward/model/yaml';
import { hasFormat, matchesPattern } from './formats.ts';
import type { Violation } from './violation.ts';

const TYPES = new Map<unknown, (value: unknown) => boolean>([
  ['array', Array.isArray],
  ['boolean', (value) => typeof value === 'boolean'],
  ['integer', Number.isInteger],
  ['number', (value) => typeof value === 'number'],
  ['object', isRecord],
  ['string', (value) => typeof value === 'string'],
]);

/** The type that the value should have had. */
export function missedType(value: unknown, schema: JsonObject): string | undefined {
  if (value === null && schema.nullable) return undefined;
  if (schema.format === QUANTITY)
    return typeof value === 'number' ||
      (typeof value === 'string' && parseQuantity(value.trim()) !== undefined)
      ? undefined
      : 'a quantity, such as 500m or 2Gi';
  if (schema['x-kubernetes-int-or-string'])
    return typeof value === 'string' || Number.isInteger(value) ? undefined : 'integer or string';
  return TYPES.get(schema.type)?.(value) === false ? String(schema.type) : undefined;
}

/** Marks Kubernetes' own type of that name. No CRD has this format. */
export const QUANTITY = 'kubernetes-quantity';

type Fault = readonly [type: Violation['type'], cause: string, ...below: Path] | false;

const numberAt = (schema: JsonObject, keyword: string) =>
  typeof schema[keyword] === 'number' ? schema[keyword] : Number.NaN;

function sizeFaults(size: number, schema: JsonObject, keyword: string, unit: string): Fault[] {
  const [min, max] = [numberAt(schema, `min${keyword}`), numberAt(schema, `max${keyword}`)];
  return [
    size < min && ['invalid', `must have at least ${min} ${unit}`],
    size > max && ['tooLarge', `must have at most ${max} ${unit}`],
  ];
}

function stringFaults(text: string, schema: JsonObject): Fault[] {
  const [pattern, format] = [digString(schema, 'pattern'), digString(schema, 'format')];
  return [
    ...(schema.minLength || schema.maxLength !== undefined
      ? sizeFaults([...text].length, schema, 'Length', 'characters')
      : []),
    !!pattern && !matchesPattern(pattern, text) && ['invalid', `must match pattern "${pattern}"`],
    !!format &&
      !hasFormat(format, text) && [
        'wrongType',
        format === 'byte' ? 'must be base64' : `must have the format ${format}`,
      ],
  ];
}

function numberFaults(number: number, schema: JsonObject): Fault[] {
  const [min, max] = [numberAt(schema, 'minimum'), numberAt(schema, 'maximum')];
  const quotient = number / numberAt(schema, 'multipleOf');
  return [
    schema.exclusiveMinimum
      ? number <= min && ['invalid', `must be > ${min}`]
      : number < min && ['invalid', `must be >= ${min}`],
    schema.exclusiveMaximum
      ? number >= max && ['invalid', `must be < ${max}`]
      : number > max && ['invalid', `must be <= ${max}`],
    Math.abs(quotient - Math.round(quotient)) > 1e-9 && [
      'invalid',
      `must be a multiple of ${schema.multipleOf}`,
    ],
  ];
}

function listFaults(items: readonly unknown[], schema: JsonObject): Fault[] {
  const listType = schema['x-kubernetes-list-type'];
  const keys = digArray(schema, 'x-kubernetes-list-map-keys').map(String);
  const firstIndex = new Map<string, number>();
  const repeats = (listType === 'set' || listType === 'map' ? items : []).map((item, index): Fault => {
    const identity = JSON.stringify(listType === 'map' ? keys.map((key) => dig(item, key)) : item);
    const first = firstIndex.get(identity) ?? index;
    firstIndex.set(identity, first);
    return (
      first < index && [
        'invalid',
        `repeats ${keys.length > 0 ? `the ${keys.join(' and ')} of ` : ''}item ${first}`,
        index,
      ]
    );
  });
  return [...sizeFaults(items.length, schema, 'Items', 'items'), ...repeats];
}

const objectFaults = (object: JsonObject, schema: JsonObject): Fault[] => [
  ...sizeFaults(Object.keys(object).length, schema, 'Properties', 'fields'),
  ...digArray(schema, 'required').map(
    (field): Fault => dig(object, String(field)) === undefined && ['missing', 'is required', String(field)],
  ),
];

function enumFault(value: unknown, schema: JsonObject): Fault {
  const allowed = digArray(schema, 'enum');
  if (allowed.length === 0 || allowed.some((it) => sameJson(it, value))) return false;
  return [
    'notAllowed',
    `must be one of ${allowed.flatMap((it) => (it === '' ? [] : JSON.stringify(it))).join(', ')}`,
  ];
}

function faultsOf(value: unknown, schema: JsonObject): Fault[] {
  if (typeof value === 'string') return stringFaults(value, schema);
  if (typeof value === 'number') return numberFaults(value, schema);
  if (Array.isArray(value)) return listFaults(value, schema);
  return isRecord(value) ? objectFaults(value, schema) : [];
}

/** For a value of the right type. It does not look at the fields or items inside. */
export const checkConstraints = (value: unknown, schema: JsonObject, path: Path): Violation[] =>
  [enumFault(value, schema), ...faultsOf(value, schema)].flatMap((fault) => {
    if (!fault) return [];
    const [type, cause, ...below] = fault;
    return { path: [...path, ...below], type, cause };
  });
