import fc from 'fast-check';

// A case is a few patches, the `spec` of the composite that they read, and that of the base that they write.

const pick = fc.constantFrom;
const some = (item, maxLength, minLength = 0) => fc.array(item, { minLength, maxLength });

const words = pick(
  '',
  'a',
  'eu-west-1',
  'Straße İ',
  'a,b',
  '<&>',
  'x"y\\\n',
  'aGk=',
  'aGk',
  'true',
  'F',
  '日本😀',
  '{"a":1}',
  '[1,"b"]',
  'null',
);
const numerals = pick(
  '0',
  '-7',
  '+3',
  '1.5',
  '.5',
  '5.',
  '1e3',
  '9007199254740993',
  '9223372036854775808',
  ' 1',
);
const quantities = fc
  .tuple(
    pick('', '-', '+'),
    pick('', '0', '1', '17', '123456789012'),
    pick('', '.', '.5', '.0000000001', '.123'),
    pick('', 'n', 'm', 'k', 'K', 'M', 'E', 'Ki', 'Gi', 'Ei', 'e2', 'E-3', 'i'),
  )
  .map((parts) => parts.join(''));
const numbers = fc.oneof(
  pick(0, 1, -1, 3, 65, 255, 1e6, 123456789, 2 ** 53, 0.5, 2.5, -0.125, 1e-5, 1234.5678),
  fc.integer().map((n) => n / 1000),
);
const scalars = fc.oneof(words, numerals, numbers, numbers, fc.boolean());
const keys = pick('a', 'b', 'c');
const plain = (dictionary) => dictionary.map((object) => ({ ...object }));

const { value: anything } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 2 }, scalars, some(tie('item'), 3), plain(fc.dictionary(keys, tie('item')))),
  item: fc.oneof({ arbitrary: tie('value'), weight: 9 }, { arbitrary: fc.constant(null), weight: 1 }),
}));

const { value: tree } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    pick('', 'x', 0, 1, false, null),
    some(pick(1, 2, { a: 1 }), 3),
    tie('object'),
    tie('object'),
  ),
  object: plain(fc.dictionary(keys, tie('value'))),
}));

const directive = fc
  .tuple(
    pick('', '', '', '-', '+', '0', '#', ' ', '+0', '-0', '# '),
    pick('', '', '', '3', '12', '*', '[2]'),
    pick('', '', '', '.', '.0', '.2', '.9', '.*'),
    pick('', '', '', '', '[1]', '[2]', '[9]', '[x]', '['),
    pick(...'ssddvvvqxXfFeEgGtboOcUT%z', ''),
  )
  .map((parts) => `%${parts.join('')}`);
const format = some(fc.oneof(directive, directive, pick('-', 'id-', '%s', '%d')), 3, 1).map((parts) =>
  parts.join(''),
);

const string = (type, fields) =>
  fc.record({ type: pick('string'), string: fc.record({ type: pick(type), ...fields }) });
const section = (type, settings) => fc.record({ type: pick(type), [type]: settings });
const regexps = pick('^(\\w+)-(\\w+)', '(?i)A', '(?P<n>\\d+)(x)?', '\\pL+$', '[[:alpha:]]*');
const operand = pick(0, 2, -3, 1024);

const convert = section(
  'convert',
  fc.oneof(
    fc.record({ toType: pick('string', 'int', 'int64', 'float64', 'bool') }),
    fc.record({ toType: pick('object', 'array'), format: pick('json') }),
  ),
);

const transform = (native) =>
  fc.oneof(
    { arbitrary: string('Format', { fmt: format }), weight: 3 },
    { arbitrary: convert, weight: 3 },
    string('Convert', {
      convert: pick(
        'ToUpper',
        'ToLower',
        'ToBase64',
        'ToJson',
        'ToSha1',
        'ToSha256',
        'ToSha512',
        'ToAdler32',
      ),
    }),
    string('TrimPrefix', { trim: pick('', 'eu-', '1', '[') }),
    string('TrimSuffix', { trim: pick('', '-1', '06') }),
    string('Regexp', { regexp: fc.record({ match: regexps, group: fc.nat(2) }) }),
    string('Join', { join: fc.record({ separator: pick('', ',', ', ') }) }),
    ...(native
      ? []
      : [
          string('Replace', { replace: fc.record({ search: pick('-', 'e', '1'), replace: pick('', '$&') }) }),
        ]),
    section('map', fc.record({ a: anything, 'eu-west-1': anything, true: numbers })),
    section(
      'match',
      fc.record(
        {
          patterns: some(
            fc.oneof(
              fc.record({ type: pick('literal'), literal: words, result: scalars }),
              fc.record({ type: pick('regexp'), regexp: regexps, result: scalars }),
            ),
            2,
            1,
          ),
          fallbackTo: pick('Value', 'Input'),
          fallbackValue: scalars,
        },
        { requiredKeys: ['patterns'] },
      ),
    ),
    ...['multiply', 'clampMin', 'clampMax'].map((field) =>
      section('math', fc.record({ type: pick(field[0].toUpperCase() + field.slice(1)), [field]: operand })),
    ),
  );

const through = (value, ...transforms) =>
  fc.tuple(value, ...transforms).map(([v, ...steps]) => ({
    spec: { v },
    patches: [{ fromFieldPath: 'spec.v', transforms: steps.flat() }],
  }));

const path = (segments) => some(pick(...segments), 3).map((parts) => `spec.v${parts.join('')}`);
const STEPS = ['.a', '.b', '[c]', "['a']", '[0]', '[2]'];

const mergePolicy = (native) =>
  native
    ? fc.record({ mergeOptions: fc.record({ keepMapValues: fc.boolean(), appendSlice: pick(false) }) })
    : fc.record({
        toFieldPath: pick(
          'MergeObjects',
          'MergeObjectsAppendArrays',
          'ForceMergeObjects',
          'ForceMergeObjectsAppendArrays',
          'MergeObject',
          'AppendArray',
        ),
      });

const caseOf = (native) =>
  fc.oneof(
    { arbitrary: through(anything, some(transform(native), 2, 1)), weight: 4 },
    { arbitrary: through(anything, string('Format', { fmt: format })), weight: 3 },
    through(numbers, section('convert', pick({ toType: 'int' })), string('Format', { fmt: format })),
    through(words, string('Convert', { convert: pick('FromBase64') })),
    through(
      fc.oneof(quantities, numerals),
      section('convert', pick({ toType: 'float64', format: 'quantity' })),
    ),
    fc.tuple(scalars, anything, format).map(([a, b, fmt]) => ({
      spec: { a, b },
      patches: [
        {
          type: 'CombineFromComposite',
          toFieldPath: 'spec.v',
          combine: {
            strategy: 'string',
            string: { fmt },
            variables: [{ fromFieldPath: 'spec.a' }, { fromFieldPath: 'spec.b' }],
          },
        },
      ],
    })),
    {
      arbitrary: fc.tuple(tree, tree, mergePolicy(native)).map(([v, old, policy]) => ({
        spec: { v },
        base: { v: old },
        patches: [{ fromFieldPath: 'spec.v', policy }],
      })),
      weight: 2,
    },
    fc
      .tuple(tree, path(STEPS))
      .map(([v, fromFieldPath]) => ({ spec: { v }, patches: [{ fromFieldPath, toFieldPath: 'spec.v' }] })),
    fc.tuple(tree, path([...STEPS, '[*]', '[*]'])).map(([old, toFieldPath]) => ({
      spec: { v: 'new' },
      base: { v: old },
      patches: [{ fromFieldPath: 'spec.v', toFieldPath }],
    })),
    ...(native
      ? []
      : [
          fc.tuple(anything, format).map(([v, fmt]) => ({
            spec: { v },
            environment: [{ type: 'FromCompositeFieldPath', fromFieldPath: 'spec.v' }],
            patches: [
              {
                type: 'FromEnvironmentFieldPath',
                fromFieldPath: 'spec.v',
                transforms: [{ type: 'string', string: { type: 'Format', fmt } }],
              },
            ],
          })),
        ]),
  );

// These are listed in docs/differences.md: a width past its limit, and two empty arrays that merge to null.
function differsOnPurpose(given) {
  const text = JSON.stringify(given);
  const emptyArrays =
    text.includes('AppendArray') && JSON.stringify([given.spec.v, given.base.v]) === '[[],[]]';
  return emptyArrays || (/"fmt":"[^"]*\*/.test(text) && /\d{4}/.test(text));
}

/** `native` keeps to what Resources mode has. */
export const generateCases = (count, { native = false, seed = 1 } = {}) =>
  JSON.parse(
    JSON.stringify(
      fc.sample(
        caseOf(native).filter((given) => !differsOnPurpose(given)),
        { seed, numRuns: count, unbiased: true },
      ),
    ),
  );
