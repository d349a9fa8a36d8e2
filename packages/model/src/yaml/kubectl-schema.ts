import {
  binaryTag,
  boolYaml11Tag,
  defineMappingTag,
  defineScalarTag,
  FAILSAFE_SCHEMA,
  NOT_RESOLVED,
  nullCoreTag,
} from 'js-yaml';
import { isRecord, type JsonObject } from '../objects/index.ts';

const TAG = 'tag:yaml.org,2002:';
const MERGE = Symbol('<<');
const forReading = { identify: () => false };

const INTEGER = /^([+-]?)(?:0([0-7]+)|(0x[\da-f]+|0o[0-7]+|0b[01]+))$/i;
const DECIMAL = /^[+-]?(\.\d+|\d+(\.\d*)?)(e[+-]?\d+)?$/i;

function resolveNumber(source: string): number | typeof NOT_RESOLVED {
  const text = source.replaceAll('_', '');
  const [, sign, octal, prefixed] = INTEGER.exec(text) ?? [];
  if (sign !== undefined) return (sign === '-' ? -1 : 1) * Number(prefixed ?? `0o${octal}`);
  // So a commit such as 12e4567 stays text, being too large for a float.
  return DECIMAL.test(text) && Number.isFinite(Number(text)) ? Number(text) : NOT_RESOLVED;
}

const numberTag = (name: string) =>
  defineScalarTag(TAG + name, {
    ...forReading,
    implicit: name === 'float',
    implicitFirstChars: [...'+-.0123456789'],
    resolve: resolveNumber,
  });

const mergeKeyTag = defineScalarTag(`${TAG}merge-key`, {
  ...forReading,
  implicit: true,
  implicitFirstChars: ['<'],
  resolve: (source) => (source === '<<' ? MERGE : NOT_RESOLVED),
});

const base64Tag = defineScalarTag(binaryTag.tagName, {
  ...forReading,
  resolve: (source) => Buffer.from(source, 'base64').toString(),
});

function addPair(object: JsonObject, key: unknown, value: unknown): string {
  if (key === MERGE) {
    const sources = [value].flat().reverse();
    if (!sources.every(isRecord)) return 'only mappings can be merged with <<';
    for (const [field, item] of sources.flatMap(Object.entries)) addPair(object, field, item);
  } else if (typeof key === 'object') {
    return 'a key must be a string, a number or a boolean (is this a template that was not rendered?)';
  } else if (key === '__proto__') {
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    object[String(key)] = value === MERGE ? '<<' : value;
  }
  return '';
}

const objectTag = defineMappingTag<JsonObject>(`${TAG}map`, {
  ...forReading,
  create: () => ({}),
  addPair,
  has: () => false,
  keys: Object.keys,
  get: (object, key) => object[String(key)],
});

/**
 * kubectl's YAML, which is neither 1.1 nor 1.2: `yes` and `off` are booleans and `0644` is octal, but dates
 * and `22:22` are text, and the last of two equal keys wins, even where it is merged in.
 */
export const KUBECTL_SCHEMA = FAILSAFE_SCHEMA.withTags(
  [nullCoreTag, boolYaml11Tag, numberTag('int'), numberTag('float')],
  [mergeKeyTag, base64Tag, objectTag],
);
