import { compileRegexp } from '@leafward/functions/regexp';
import { digArray, digRecord, digString, isRecord, messageOf } from '@leafward/model';
import { didYouMean } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import type { Located } from '../files/manifests.ts';
import { error, type Finding, warning } from './finding.ts';

const TYPES = ['array', 'boolean', 'integer', 'number', 'object', 'string'];
const CHOICES = ['allOf', 'anyOf', 'oneOf'];

type Rule = readonly [keywords: readonly string[], wanted: string, fits: (value: unknown) => boolean];

const RULES: readonly Rule[] = [
  [['type'], `one of ${TYPES.join(', ')}`, (value) => TYPES.includes(value as string)],
  [['description', 'format', 'pattern', 'title'], 'a string', (value) => typeof value === 'string'],
  [
    [
      'maximum',
      'maxItems',
      'maxLength',
      'maxProperties',
      'minimum',
      'minItems',
      'minLength',
      'minProperties',
      'multipleOf',
    ],
    'a number',
    (value) => typeof value === 'number',
  ],
  [
    ['exclusiveMaximum', 'exclusiveMinimum', 'nullable', 'uniqueItems'],
    'true or false',
    (value) => typeof value === 'boolean',
  ],
  [
    ['required'],
    'a list of field names',
    (value) => Array.isArray(value) && value.every((name) => typeof name === 'string'),
  ],
  [['enum', ...CHOICES], 'a list', Array.isArray],
  [['externalDocs', 'items', 'not', 'properties'], 'an object', isRecord],
  [
    ['additionalProperties'],
    'an object, true or false',
    (value) => isRecord(value) || typeof value === 'boolean',
  ],
  [['default', 'example'], 'anything', () => true],
];

const KEYWORDS = RULES.flatMap(([keywords]) => keywords);

/** The faults of an XRD's schema, each at its own keyword. */
export function checkKeywords(at: Located, schema: unknown, path: Path): Finding[] {
  if (!isRecord(schema))
    return schema === null || schema === undefined
      ? []
      : [error(at, path, 'must be a schema, such as { type: string }')];
  const own = Object.entries(schema).flatMap(([keyword, value]) => {
    if (value === null || keyword.startsWith('x-')) return [];
    const [, wanted, fits] = RULES.find(([keywords]) => keywords.includes(keyword)) ?? [];
    if (!fits) return warning(at, [...path, keyword], `unknown keyword${didYouMean(keyword, KEYWORDS)}`);
    return fits(value) ? [] : error(at, [...path, keyword], `must be ${wanted}`);
  });
  const inside = (inner: unknown, ...steps: Path) => checkKeywords(at, inner, [...path, ...steps]);
  return [
    ...own,
    ...checkPattern(at, digString(schema, 'pattern'), [...path, 'pattern']),
    ...Object.entries(digRecord(schema, 'properties') ?? {}).flatMap(([name, inner]) =>
      inside(inner, 'properties', name),
    ),
    ...['additionalProperties', 'items', 'not'].flatMap((keyword) =>
      inside(digRecord(schema, keyword), keyword),
    ),
    ...CHOICES.flatMap((keyword) =>
      digArray(schema, keyword).flatMap((inner, index) => inside(inner, keyword, index)),
    ),
  ];
}

function checkPattern(at: Located, pattern: string | undefined, path: Path): Finding[] {
  try {
    if (pattern) compileRegexp(pattern);
    return [];
  } catch (fault) {
    return [error(at, path, messageOf(fault))];
  }
}
