import fc from 'fast-check';
import { joined, mostly, pick, row, words } from './calls.js';

// YAML on its way in and out of a template, and the documents that mean something to the function.

const scalar = fc.oneof(
  words(`yes ¦ No ¦ on ¦ y ¦ N ¦ oN ¦ true ¦ TRUE ¦ tRue ¦ null ¦ Null ¦ ~ ¦ 0755 ¦ 0o17 ¦ 089 ¦ 0x1F ¦ -0b11 ¦ 0b-1 ¦ 1_000 ¦ 1e3 ¦ 1.10 ¦ .5 ¦ ._5 ¦ -.inf ¦ .nan ¦ -0.0 ¦ +1 ¦ 12e4567 ¦ 22:22 ¦ 1:60 ¦
    2024-01-02 ¦ 2024-1-2T3:04:05.5+01:00 ¦ 2024-01-02 03:04:05 ¦ 2024-02-30 ¦ 012345678901 ¦ 123456789012 ¦ 9007199254740993 ¦ 18446744073709551615 ¦ 0xFFFFFFFFFFFFFFFFF ¦ 07777777777777777777777777 ¦
    <no value> ¦ << ¦ = ¦ map[a:1 b:2] ¦ [a b] ¦ %!s(<nil>) ¦ 10.0.0.0/16 ¦ arn:aws:s3:::b/* ¦ *.example.org ¦ https://a/b?c#d ¦ v1.2 ¦ é日😀 ¦ --- ¦ - ¦ -a ¦ ?a ¦ :a ¦ a:`),
  joined(pick(...'0019.-+_exob:'), 5),
  joined(pick(...'ab  :#-?,[]{}&*!|>\'"%@`\\\n\n\t', 'é', '😀', '\u00a0', '\r', '\x1b', '\ufeff'), 5),
);
const key = fc.oneof(
  // Go's order of keys contradicts itself where a number in one overflows.
  scalar.filter((it) => !/\d{19}/.test(it)),
  joined(pick(...'aB0012_-.é'), 4),
  joined(pick(...'aB0012_-.'), 4),
  mostly(pick('name'), pick('k'.repeat(129), 'k'.repeat(128))),
);

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    joined(pick('line', ' ', '\n', '\n', 'a long run of words '.repeat(5)), 5),
    fc.oneof(pick(null, true, 0, -1, 1e6, 1.5, 1e21, 1e-7, 123_456_789.5), fc.integer()),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 4, noNullPrototype: true }),
  ),
}));

const node = fc.oneof(
  scalar,
  scalar,
  row(
    '"',
    scalar,
    pick('', '', '\\n', '\\x41', "\\'", '\\/', '\\q', '\\ud83d\\ude00', '\\u00e9', '\\\n  '),
    '"',
    pick('', '', '', ' # c', '# c', ' x'),
  ),
  row("'", scalar, "'"),
  row('[', joined(fc.oneof(scalar, pick('a', 'a: b', '"a":b', '\n')), 3, ', '), ']'),
  row(
    '{',
    joined(
      row(pick('a', '"b"', 'c d'), pick(': ', ': ', ':', ''), fc.oneof(scalar, pick('1', '\n2'))),
      3,
      ', ',
    ),
    '}',
  ),
  row(
    pick(
      '!!str ',
      '!!int ',
      '!!float ',
      '!!bool ',
      '!!null ',
      '!!binary ',
      '!!timestamp ',
      '!Ref ',
      '! ',
      '&x ',
    ),
    words('1 ¦ 1.5 ¦ "2" ¦ yes ¦ aGk= ¦ ~ ¦ [a] ¦ {a: 1} ¦ 2024-01-02'),
  ),
);
const line = row(
  pick('', '', '', '  ', '  ', '    ', ' ', '\t'),
  fc.oneof(
    row(
      pick('', '', '- '),
      words('a ¦ b ¦ c ¦ "d" ¦ 1 ¦ on ¦ 1.50 ¦ <<'),
      pick(
        ':',
        ':',
        ': v',
        ': 1',
        ':\tv',
        ': |',
        ': >',
        ': |-',
        ': |+',
        ': >2',
        ': &x',
        ': *x',
        ': [*x]',
        ': {}',
        ': "open',
        ': [a,',
        ': # c',
        ' : v',
      ),
    ),
    pick(
      '- v',
      '- v',
      '-',
      '- |',
      'text',
      'more text ',
      '',
      '',
      '# comment',
      'close"',
      'b]',
      '? q',
      ': v',
      '...',
    ),
  ),
);
const yaml = fc.oneof(
  row('v: ', node),
  row('v: ', node),
  row(node, ': v'),
  row('- ', node),
  joined(line, 5, '\n', 1),
  joined(line, 3, '\n', 1),
);

const literally = (text) => text.replaceAll('{{', '{{ "{{" }}');
const XR = 'apiVersion: example.org/v1\nkind: XDatabase\n';
const asOutput = (text) => ({ template: `${XR}status:\n  both:\n${literally(text).replace(/^/gm, '    ')}` });
const asInput = (text) => ({
  spec: { text },
  text: '{{ $r := fromYaml $s.text }}{{ printf "%v" $r }}|{{ toYaml $r }}',
});

const meta = (kind) => `apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: ${kind}\n`;
const annotation = (name) => `    gotemplating.fn.crossplane.io/${name}: `;
const annotations = mostly(
  row(
    'metadata:\n  annotations:\n',
    mostly(
      row(
        annotation('composition-resource-name'),
        mostly(pick('a', 'b', 'earlier', '""', 'constructor'), pick('1', '', 'yes')),
        '\n',
      ),
      pick(''),
      4,
    ),
    fc.oneof(
      pick(''),
      row(
        annotation('ready'),
        mostly(pick('"True"', '"False"', 'Unspecified'), pick('True', '"true"'), 5),
        '\n',
      ),
    ),
    mostly(pick('', '    other: text\n'), pick('    other: 1\n', '    other:\n')),
  ),
  pick('', 'metadata:\n', 'metadata: {}\n', 'metadata: text\n', 'metadata: { annotations: [] }\n'),
  6,
);
const flow = (item) => row('{ ', joined(item, 4, ', '), ' }');
const document = fc.oneof(
  row(
    mostly(
      pick('apiVersion: v1\nkind: ConfigMap\n', XR),
      pick(
        'kind: A\n',
        'apiVersion: v1\n',
        'apiVersion: a/b/c\nkind: A\n',
        'apiVersion: 1\nkind: A\n',
        'kind: 1\n',
      ),
    ),
    annotations,
    pick('', 'data: { a: null, b: [1.0] }\n', 'items: []\n'),
  ),
  row(
    XR,
    fc.oneof(pick(''), annotations),
    pick(
      '',
      'status:\n',
      'status: text\n',
      'status: { kept: null, both: { a: 0, b: "", list: [] } }\n',
      'status: { both: x, kept: {} }\n',
      'spec: { a: 1 }\n',
    ),
  ),
  row(
    meta('CompositeConnectionDetails'),
    mostly(
      row(
        'data: ',
        flow(row(pick('a', 'b'), ': ', pick('aGk=', 'aGVsbG8', '<no value>', '""', 'aGk=x', 'null', '1234'))),
      ),
      pick('', 'data: {}', 'data: text'),
    ),
  ),
  row(
    meta('ClaimConditions'),
    mostly(
      row(
        'conditions: [',
        joined(
          flow(
            mostly(
              words(
                'type: A ¦ type: B ¦ status: "True" ¦ status: "False" ¦ status: maybe ¦ reason: R ¦ message: m ¦ target: CompositeAndClaim ¦ target: x ¦ Type: C',
              ),
              words(
                'type: Ready ¦ type: Healthy ¦ type: Responsive ¦ status: True ¦ message: 1 ¦ message: null',
              ),
            ),
          ),
          2,
          ', ',
        ),
        ']',
      ),
      pick('', 'conditions:', 'conditions: [null]', 'conditions: {}'),
      5,
    ),
  ),
  row(
    meta('Context'),
    mostly(
      row(
        'data: ',
        flow(
          words(
            'own: { b: { d: 1 } } ¦ own: { a: null } ¦ own: [] ¦ new: { a: 1 } ¦ new: { b: "" } ¦ apiextensions.crossplane.io/extra-resources: { x: 1 }',
          ),
        ),
      ),
      pick('', 'data:', 'data: []'),
      5,
    ),
  ),
  row(
    meta('ExtraResources'),
    mostly(
      row(
        'requirements: ',
        flow(
          row(
            pick('one', 'two', 'old'),
            ': { apiVersion: cloud.example.org/v1, kind: Settings',
            joined(
              pick(
                ', matchName: a',
                ', matchName: z',
                ', matchLabels: { stage: dev }',
                ', namespace: team',
                ', matchLabels: {}',
              ),
              2,
            ),
            ' }',
          ),
        ),
      ),
      pick('', 'requirements:', 'requirements: { a: { matchName: 1 } }'),
      8,
    ),
  ),
  pick(
    `${XR}status: {{ dict "extra" .extraResources "required" .requiredResources "one" (getExtraResources . "one") "context" (getExtraResourcesFromContext . "two") | toJson }}`,
  ),
  mostly(
    pick('', '# only a comment', '\n  \n', 'null', `  ${XR.replace('\n', '\n  ')}`),
    pick(meta('Other'), 'text', '[]', '{}', '\t', `${XR}...\nignored`, '%YAML 1.1'),
    4,
  ),
  pick(
    '{"apiVersion":"example.org/v1","kind":"XDatabase","status":{"json":"}\\u00e9"}}',
    '{ apiVersion: example.org/v1, kind: XDatabase }',
  ),
);
const separator = mostly(
  pick('\n---\n', '\n--- # c\n', '\n---\n---\n', '\r\n---\r\n'),
  pick('\n', '\n--- a: 1\n', '\n----\n', '\n ---\n', '\n---#c\n'),
);
const stream = row(
  pick('', '---\n', '\n'),
  document,
  joined(row(separator, document), 2),
  pick('\n', '\n---', ' '),
);

const sample = (arbitrary, numRuns, seed) => fc.sample(arbitrary, { numRuns, seed, unbiased: true });

export const generateYaml = (count, seed) => ({
  'toYaml and toJson': sample(value, count, seed).map((it) => ({
    spec: { value: it },
    text: '{{ toYaml $s.value }}{{ toPrettyJson $s.value }}',
  })),
  'YAML in the output': sample(yaml, count, seed).map(asOutput),
  fromYaml: sample(yaml, count, seed + 1).map(asInput),
  'streams of documents': sample(stream, count, seed).map((template) => ({ template })),
});
