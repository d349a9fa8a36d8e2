import { digRecord, isRecord, type JsonObject, once } from '@leafward/model';
import { evaluate } from '@marcbachmann/cel-js';

const RESERVED =
  /^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
const ESCAPES: Readonly<Record<string, string>> = {
  __: 'underscores',
  '.': 'dot',
  '-': 'dash',
  '/': 'slash',
};

const TEXT = { type: 'string' };
/** All that a rule sees of an object's type and metadata. */
const HEAD = {
  apiVersion: TEXT,
  kind: TEXT,
  metadata: { type: 'object', properties: { name: TEXT, generateName: TEXT } },
};

const namesInRules = (field: string): string[] =>
  RESERVED.test(field)
    ? [`__${field}__`, field]
    : [field.replace(/__|[./-]/g, (part) => `__${ESCAPES[part]}__`)];

type Fields = ReadonlyMap<string, Readonly<{ field: string; schema: JsonObject }>>;
const knownFields = new WeakMap<JsonObject, Fields>();

/** The fields of an object's schema, by the names that rules know them by. */
export const fieldsOf = (schema: JsonObject): Fields =>
  once(knownFields, schema, () => {
    const properties = {
      ...digRecord(schema, 'properties'),
      ...(schema['x-kubernetes-embedded-resource'] ? HEAD : {}),
    };
    return new Map(
      Object.entries(properties).flatMap(([field, inner]) =>
        namesInRules(field).map((name) => [name, { field, schema: digRecord(inner) ?? {} }] as const),
      ),
    );
  });

const BY_TYPE: Readonly<Record<string, string>> = {
  integer: 'int',
  number: 'double',
  boolean: 'bool',
  string: 'string',
};
const BY_FORMAT: Readonly<Record<string, string>> = {
  byte: 'bytes',
  duration: 'duration',
  date: 'timestamp',
  'date-time': 'timestamp',
};

export const scalarTypeOf = ({ type, format }: JsonObject): string | undefined =>
  (type === 'string' && BY_FORMAT[String(format)]) || BY_TYPE[String(type)];

/** A JSON value as a rule sees it. A field that is null counts as absent. */
export function toCel(value: unknown, schema: JsonObject = {}): unknown {
  if (Array.isArray(value)) return value.map((item) => toCel(item, digRecord(schema, 'items')));
  if (isRecord(value)) {
    const isMap = schema.type !== 'object' || schema.additionalProperties;
    const fields = isMap
      ? Object.keys(value).map(
          (field) => [field, { field, schema: digRecord(schema, 'additionalProperties') }] as const,
        )
      : [...fieldsOf(schema)];
    const present = fields.filter(
      ([, { field }]) => Object.hasOwn(value, field) && (isMap || (value[field] ?? null) !== null),
    );
    return new Map(present.map(([name, { field, schema }]) => [name, toCel(value[field], schema)]));
  }
  const type = scalarTypeOf(schema);
  if (typeof value === 'number') return type !== 'double' && Number.isInteger(value) ? BigInt(value) : value;
  if (typeof value !== 'string') return value;
  if (type === 'bytes') return Uint8Array.from(Buffer.from(value, 'base64'));
  if (type === 'timestamp') return new Date(value);
  return type === 'duration' ? evaluate('duration(text)', { text: value }) : value;
}
