import fc from 'fast-check';
import { FUNCTIONS } from '../../src/built-ins/go-templating/functions.ts';
import { AS_FLOAT64, AS_INT64 } from '../../src/go/sprig/convert.ts';
import { BIG_INT, BOOL, DICT, FLOAT, INT, LIST, STRING } from '../../src/go/template/signature.ts';
import { TIME } from '../../src/go/template/times.ts';

// Calls of every function, with arguments that mostly fit it.

export const pick = fc.constantFrom;
export const words = (text) => pick(...text.trim().split(/\s*¦\s*/));
export const joined = (part, maxLength, separator = '', minLength = 0) =>
  fc.array(part, { minLength, maxLength, size: 'max' }).map((parts) => parts.join(separator));
export const row = (...parts) =>
  fc.tuple(...parts.map((it) => (typeof it === 'string' ? pick(it) : it))).map((it) => it.join(''));
export const mostly = (usual, odd, weight = 12) =>
  fc.oneof({ arbitrary: usual, weight }, { arbitrary: odd, weight: 1 });
const quoted = (text) => text.map((it) => JSON.stringify(it));

const letters = pick(
  ...'aabcXYZ012  _-./,:\n\t"\'\\<&=$%',
  'é',
  'É',
  'ß',
  'İ',
  'ǆ',
  'ᾳ',
  'Σ',
  '日',
  '😀',
  '\u00a0',
  '\u2028',
  '\x7f',
  'HTTP',
  'Server',
  'ab',
);
const text = fc.oneof(
  quoted(joined(letters, 12)),
  quoted(joined(pick(...'abAB12 _-.'), 14)),
  quoted(joined(pick('a', 'b', ' ', ','), 2)),
  words(
    String.raw`$s.name ¦ $s.blank ¦ $s.tags.team ¦ "a\xffb\xc3" ¦ "the quick brown fox jumps over the lazy dog" ¦ "a,b,,c"`,
  ),
);
const numeral = quoted(
  fc.oneof(
    joined(pick(...'0011789.-+_exbo', '0x', 'p', 'f'), 5),
    words(
      '42 ¦ -7 ¦ 010 ¦ 1.0 ¦ 2.50 ¦ 1e3 ¦ 1_000 ¦ 0x1p-2 ¦ inf ¦ -Infinity ¦ NaN ¦ 1e999 ¦ 9223372036854775808 ¦ 10Gi',
    ),
  ),
);
const integer = mostly(
  fc.integer({ min: -2, max: 14 }).map(String),
  words("(len $s.zones) ¦ 2.0 ¦ (int $s.count) ¦ '\\n'"),
);
const float = fc.oneof(
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((it) => it.toExponential()),
  fc.integer({ min: -99_999, max: 99_999 }).map((it) => (it / 1000).toFixed(3)),
  words(
    '0.1 ¦ 0.2 ¦ 2.5 ¦ -2.5 ¦ 1e6 ¦ 1e21 ¦ 1e-7 ¦ 100000.0 ¦ -0.0 ¦ $s.ratio ¦ (float64 "inf") ¦ (float64 "nan")',
  ),
);
const number = fc.oneof(
  integer,
  float,
  numeral,
  words('$s.count ¦ $s.large ¦ $s.huge ¦ $s.zero ¦ true ¦ 9223372036854775807 ¦ -9223372036854775808'),
);
const list =
  words(`$s.zones ¦ $s.ports ¦ $s.mixed ¦ $s.none ¦ (list 1 2 "a" 1 nil) ¦ (list) ¦ (until 3) ¦ (splitList "," "b,a,") ¦ (rest (list)) ¦
  (chunk 2 $s.zones) ¦ (getCredentialData $ "cloud").key ¦ (getCredentialData $ "cloud").token ¦ (list $s.tags $s.tags (dict)) ¦ (list 443 80 $s.count)`);
const dict =
  words(`$s.tags ¦ $s.nested ¦ $s.other ¦ $s.empty ¦ (dict) ¦ (dict "a" 1 "on" nil "deep" (dict "size" 2 "list" (list 3))) ¦ $s.missing ¦
  (getComposedResource $ "missing") ¦ (dict "map" (split "," "a,b") "text" (list) "team" "x") ¦ (dict "deep" (getComposedResource $ "missing") "a" "")`);
const time =
  words(`(toDate "2006-01-02 15:04:05" "2024-02-29 23:59:58.25") ¦ (toDate "2006-01-02T15:04:05Z07:00" "1969-07-20T12:17:40-05:30") ¦
  (toDate "" "x") ¦ (getResourceCondition "Ready" $.observed.resources.db).LastTransitionTime.Time ¦ (toDate "2006-01-02 MST" "2021-11-07 CET")`);
const odd =
  words(`nil ¦ $s.missing ¦ $s.nothing ¦ ($s.nothing) ¦ $s.on ¦ $s.off ¦ (split "," "a,b") ¦ (semver "v1.2.3-rc.1+b") ¦ (index "a" 0) ¦ (semver "1.2").Minor ¦
  (getResourceCondition "Synced" $.observed.resources.db) ¦ (getResourceCondition "Ready" $.observed.resources.db).Status ¦ (getCredentialData $ "cloud") ¦
  (getResourceCondition "Ready" $.observed.resources.db).LastTransitionTime ¦ (toDate "Jan" "Mar").Month ¦ ((toDate "15" "07").Sub (toDate "4" "1"))`);
export const anything = fc.oneof(text, number, list, dict, odd, odd, mostly(integer, time, 2));
const key = quoted(
  words('a ¦ on ¦ deep ¦ size ¦ team ¦ text ¦ gone ¦ é ¦ _0 ¦ missing ¦ constructor ¦ __proto__'),
);

const pattern = quoted(
  fc.oneof(
    joined(
      words(
        String.raw`a ¦ b ¦ . ¦ * ¦ + ¦ ? ¦ | ¦ ^ ¦ $ ¦ (a) ¦ (b|,) ¦ (?P<n>\w) ¦ \d ¦ \s ¦ \b ¦ [^a] ¦ \pL ¦ (?i) ¦ (?m) ¦ (?s) ¦ {2} ¦ é`,
      ),
      4,
    ),
    words(
      String.raw`[^a-z0-9]+ ¦ ^(.*)-(\d+)$ ¦ [[:upper:]] ¦ (?=a) ¦ \1 ¦ ( ¦ \Qa.\E ¦ \x{1F600} ¦ (?<n>a) ¦ \z ¦ (?U)a+ ¦ \p{Greek} ¦ a{1001} ¦ \C ¦ (?<=a)b`,
    ),
  ),
);
const replacement = quoted(
  joined(words(`x ¦ $ ¦ $1 ¦ $2 ¦ $0 ¦ $n ¦ $$ ¦ \${1} ¦ \${n} ¦ \${ ¦ $01 ¦ - ¦ é`), 3),
);
const ELEMENTS = [
  ['2006', '2024', '0001', '24'],
  ['06', '68', '69'],
  ['01', '02', '2', '13'],
  ['1', '2', '12'],
  ['Jan', 'feb', 'Foo'],
  ['January', 'March'],
  ['02', '29', '31', '00'],
  ['2', '7', '30'],
  ['_2', ' 7', '17'],
  ['002', '060', '366'],
  ['__2', ' 60'],
  ['Mon', 'Tue'],
  ['Monday', 'Friday'],
  ['15', '7', '23', '24'],
  ['03', '12', '07'],
  ['3', '1'],
  ['04', '59', '60'],
  ['4', '5'],
  ['05', '09', '09.5'],
  ['5', '1,25'],
  ['PM', 'AM', 'PM'],
  ['pm', 'am'],
  ['.000', '.123', '.1'],
  [',999', '', '.12'],
  ['MST', 'UTC', 'CEST', 'GMT', 'ABCD'],
  ['Z07:00', 'Z', '+02:00'],
  ['-0700', '-0330', '+0000'],
  ['-07', '+01'],
  ['Z070000', '+010203'],
  [' ', ' ', '  '],
  ['-', '-'],
  ['T', 'T'],
  ['Janet', 'Janet'],
  ['_2006', '_1999'],
];
const layout = quoted(joined(pick(...ELEMENTS.map(([element]) => element)), 6));
const layoutAndText = fc
  .uniqueArray(
    pick(...ELEMENTS).chain(([element, ...texts]) => fc.tuple(pick(element), pick(...texts))),
    { maxLength: 4, selector: ([element]) => element.replace(/^0?3$/, '15') },
  )
  .map((pairs) => [0, 1].map((side) => JSON.stringify(pairs.map((pair) => pair[side]).join('/'))).join(' '));
const moment = fc.oneof(time, words('0 ¦ 1710032523 ¦ 1720000000 ¦ $s.large ¦ -86401'));
const zone = quoted(
  words(
    'UTC ¦ Local ¦ Europe/Berlin ¦ Europe/London ¦ America/New_York ¦ Asia/Kolkata ¦ Australia/Sydney ¦ Nowhere ¦ europe/berlin ¦ PST ¦ Etc/GMT+3',
  ),
);
const duration = quoted(
  row(
    pick('', '-', '+'),
    joined(
      row(
        words('0 ¦ 1 ¦ 90 ¦ 1.5 ¦ .25 ¦ 100000 ¦ 9000 ¦ .'),
        pick('h', 'h', 'm', 's', 'ms', 'us', 'µs', 'ns', 'd', ''),
      ),
      2,
    ),
  ),
);
const versionOf = (part) =>
  row(
    pick('', '', 'v'),
    joined(part, 3, '.', 1),
    pick('', '', '', '', '-0', '-rc.1', '-rc.10', '-alpha', '+b.7', '-01'),
  );
const version = quoted(versionOf(mostly(pick('0', '1', '2'), pick('01', '10', 'x'))));
const partial = versionOf(pick('0', '0', '1', '1', '2', 'x', '*'));
const bound = mostly(
  row(pick('', '=', '!=', '>', '<', '>=', '=>', '<=', '=<', '~', '~>', '^'), pick('', ' '), partial),
  row(partial, ' - ', partial),
  6,
);
const constraint = quoted(
  fc.oneof(bound, bound, row(bound, pick(' ', ',', ', ', ' || ', ' , ', '', '||'), bound)),
);
const path = quoted(joined(pick('/', '/', '.', '..', 'a', 'b.txt', 'é'), 6));
const url = quoted(
  row(
    pick('https://', 'HTTP://', 'postgres://', '', '//', 'mailto:', 'file:///', ':'),
    pick('', '', 'me@', 'me:p%40 s@', 'me:p%40!s@', 'a@b:@'),
    pick('Example.org', 'h:5432', 'h:', 'h:x', '[::1]:80', 'é.org', 'a b', ''),
    pick('', '/', '/a b/../c', '/a%2Fb', '/%zz', '/é:'),
    pick('', '?', '?a=1&b=%20 c', '#', '#x%20y?!', '?a#%'),
  ),
);
const format = quoted(
  joined(
    mostly(
      row(
        '%',
        pick('', '', '', '+', '-', '#', '0', ' ', '[2]'),
        pick('', '', '', '5', '12', '*'),
        pick('', '', '', '.0', '.2'),
        pick(...'vvvsssddqxXtTfgeobcUw%'),
      ),
      letters,
      4,
    ),
    3,
  ),
);
const base64 = quoted(joined(pick('aGk=', 'aGVs', 'YQ==', '/w', '+', '=', '\n', 'a', ' ', '-'), 4));
const json = quoted(
  fc.oneof(
    fc.json({ maxDepth: 2, stringUnit: 'binary' }),
    words(String.raw`{"a":1e2,"a":-0} ¦ [1,] ¦ "\ud800" ¦ 12345678901234567890 ¦ {} x`),
  ),
);
const request = mostly(pick('$'), dict, 6);
const name = quoted(words('db ¦ db ¦ missing ¦ old ¦ cloud ¦ 0 ¦ a]b ¦ "db"'));
const sameKind = fc.oneof(
  ...[integer, number, text, list].map((kind) => row(kind, ' ', kind)),
  row(anything, ' ', anything),
);
const some = (item, most = 3) => joined(item, most, ' ');

/** By the name without `must`. */
const ARGUMENTS = [
  ['printf', format, some(fc.oneof(anything, text, number))],
  ['eq ne lt le gt ge deepequal', sameKind],
  [
    'index',
    fc.oneof(dict, list, text, anything),
    joined(fc.oneof(key, key, pick('0', '1', '4', '$s.count'), anything), 2, ' '),
  ],
  ['get haskey unset', dict, key],
  // A map that is put into itself would end the real function's process when it is printed.
  ['set', dict, key, fc.oneof(text, number, odd, pick('$s.zones', '(dict "a" 1)'))],
  ['pick omit', dict, some(key)],
  ['pluck', key, some(dict)],
  ['dig', some(key), anything, mostly(dict, anything, 4)],
  ['has', fc.oneof(anything, pick('"a"', '80', '1')), mostly(list, anything, 4)],
  ['slice', list, pick('', '0', '1', '0 1', '1 1', '2 1', '-1', '"1"', '0 99')],
  ['join', text, fc.oneof(list, anything)],
  ['chunk', pick('1', '2', '3', '9'), list],
  ['atoi', numeral],
  ['todecimal duration', number],
  ['round', number, integer, pick('', '', '0.2', '1')],
  [
    'typeis typeislike kindis',
    quoted(
      words(
        'string ¦ int ¦ int64 ¦ float64 ¦ map ¦ slice ¦ invalid ¦ semver.Version ¦ []interface {} ¦ struct',
      ),
    ),
    anything,
  ],
  ['regexmatch regexfind', pattern, text],
  ['regexfindall regexsplit', pattern, text, pick('-1', '-1', '0', '1', '2', '3')],
  ['regexreplaceall regexreplaceallliteral', pattern, text, replacement],
  ['date', layout, moment],
  ['dateinzone', layout, moment, zone],
  ['htmldate', moment],
  ['htmldateinzone', moment, zone],
  ['todate', layoutAndText],
  ['datemodify', duration, time],
  ['durationround', fc.oneof(duration, number)],
  ['semver', version],
  ['semvercompare', constraint, version],
  ['base dir ext clean isabs osbase osdir osext osclean osisabs', path],
  ['urlparse', url],
  [
    'urljoin',
    fc.oneof(
      row('(urlParse ', url, ')'),
      row(
        '(dict ',
        some(row(quoted(words('scheme ¦ host ¦ path ¦ query ¦ fragment ¦ opaque')), ' ', text)),
        ')',
      ),
    ),
  ],
  ['b64dec', fc.oneof(base64, row('(b64enc ', text, ')'))],
  ['b32dec', row('(b32enc ', text, ')')],
  ['fromjson', json],
  ['fromyaml', row('(toYaml ', anything, ')')],
  ['decryptaes', '"key"', row('(encryptAES "key" ', text, ')')],
  ['include', pick('"show"', '"show"', '"missing"'), anything],
  ['getcompositeresource', request],
  [
    'getcomposedresource getcomposedconnectiondetails getextraresources getextraresourcesfromcontext getcredentialdata',
    request,
    name,
  ],
  [
    'getresourcecondition',
    pick('"Ready"', '"Synced"', '"Other"'),
    fc.oneof(
      dict,
      words(`$.observed.resources.db ¦ $.observed.resources.db.resource ¦
    (dict "status" (dict "conditions" (list (dict "type" "Ready" "status" true)))) ¦ (dict "status" (dict "conditions" (list nil (dict "type" "Ready"))))`),
    ),
  ],
];

const BY_PARAMETER = new Map([
  [STRING, text],
  [INT, integer],
  [BIG_INT, integer],
  [FLOAT, float],
  [BOOL, pick('true', '$s.off')],
  [LIST, list],
  [DICT, dict],
  [TIME, time],
  [AS_INT64, number],
  [AS_FLOAT64, number],
]);

function argumentsOf(name) {
  const plain = name.toLowerCase().replaceAll('_', '').replace(/^must/, '');
  const [, ...special] = ARGUMENTS.find(([names]) => names.split(' ').includes(plain)) ?? [];
  if (special.length > 0) return row(...special.flatMap((it) => [it, ' ']));
  const { parameters, rest } = FUNCTIONS.get(name);
  // A number that is taken by mistake for a count could ask the real function for gigabytes.
  const fitting = (parameter) =>
    BY_PARAMETER.has(parameter)
      ? mostly(BY_PARAMETER.get(parameter), fc.oneof(odd, dict, list, text), 25)
      : anything;
  return row(...parameters.flatMap((it) => [fitting(it), ' ']), rest ? some(fitting(rest)) : '');
}

/** What these give differs from run to run in the real function, so only its form is compared. */
const masked = (call, characters) =>
  `{{ regexReplaceAll ${JSON.stringify(characters)} (toString (${call})) "#" }}`;
const pem = (call) => `{{ regexFindAll "-----[A-Z ]+-----\\n" (toString (${call})) -1 }}`;
const EC_KEY = '(genPrivateKey "ecdsa")';
const SUBJECT = '"db" (list "10.0.0.1") (list "db.example.org") 30';
export const UNSTEADY = {
  now: '{{ typeOf now }} {{ gt now.Year 2020 }} {{ eq (date "2006" "any text") (now | date "2006") }}',
  ago: '{{ ago (now | dateModify "-90m") | trunc 5 }} {{ durationRound (now | dateModify "-50h") }}',
  keys: '{{ keys $s.tags $s.nested | sortAlpha }} {{ keys | toJson }} {{ keys $s.missing | typeOf }}',
  values: '{{ values $s.tags | sortAlpha }} {{ values $s.empty | toJson }}',
  randAlphaNum:
    masked('randAlphaNum 40', '[a-zA-Z0-9]') + masked('randAlphaNum 0', '.') + masked('randAlphaNum -1', '.'),
  randAlpha: masked('randAlpha 40', '[a-zA-Z]'),
  randNumeric: masked('randNumeric 40', '[0-9]'),
  randAscii: masked('randAscii 40', '[ -~]'),
  randBytes: masked('randBytes 10', '[^=]'),
  randInt: '{{ randInt -5 -4 }} {{ randInt 1 9 | typeOf }}',
  randomChoice: '{{ randomChoice "a" "a" }}',
  shuffle: '{{ shuffle "héllo" | splitList "" | sortAlpha }}',
  uuidv4: masked('uuidv4', '^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$'),
  bcrypt: `${masked('bcrypt "pw"', '[./A-Za-z0-9]{53}$')} {{ bcrypt (repeat 73 "a") }}`,
  htpasswd: `${masked('htpasswd "me" "pw"', '[./A-Za-z0-9]{53}$')} {{ htpasswd "a:b" "pw" }}`,
  encryptAES: `${masked('encryptAES "key" "sixteen bytes..."', '[^=]')}{{ encryptAES "key" "" }}`,
  derivePassword:
    '{{ range $type := list "long" "maximum" "medium" "short" "basic" "pin" "none" }}{{ derivePassword 2 $type "pw" "mé" "example.org" }} {{ end }}',
  genPrivateKey: `${pem(EC_KEY)}${pem('genPrivateKey "ed25519"')}{{ genPrivateKey "other" }}`,
  genCA: `{{ $ca := genCA "ca" 1 }}{{ typeOf $ca }}${pem('$ca')}{{ keys (toJson $ca | fromJson) (toYaml $ca | fromYaml) | sortAlpha }}`,
  genCAWithKey: pem(`genCAWithKey "ca" 1 ${EC_KEY}`),
  genSelfSignedCert: pem('genSelfSignedCert "db" nil nil 30'),
  genSelfSignedCertWithKey: pem(`genSelfSignedCertWithKey ${SUBJECT} (genPrivateKey "ed25519")`),
  genSignedCert: pem(`genSignedCert ${SUBJECT} (genCAWithKey "ca" 1 ${EC_KEY})`),
  genSignedCertWithKey: pem(`genSignedCertWithKey ${SUBJECT} (genCAWithKey "ca" 1 ${EC_KEY}) ${EC_KEY}`),
  buildCustomCert: `{{ $ca := genCAWithKey "ca" 1 ${EC_KEY} }}{{ eq (buildCustomCert (b64enc $ca.Cert) (b64enc $ca.Key)).Cert $ca.Cert }}`,
};

const methodCall = fc.oneof(
  row(
    time,
    '.',
    words(`Unix ¦ UnixMilli ¦ UnixMicro ¦ Year ¦ Month ¦ Month.String ¦ Day ¦ Weekday ¦ YearDay ¦ Hour ¦ Minute ¦ Second ¦ Nanosecond ¦ UTC ¦ Local ¦ IsZero ¦ String ¦
    Add 1500000000 ¦ Add $s.count ¦ AddDate 1 -13 40 ¦ Truncate 3600000000000 ¦ Round 1e9 ¦ Format "Jan _2 3:04PM"`),
  ),
  row(time, '.', words('Before ¦ After ¦ Equal ¦ Compare ¦ Sub'), ' ', time),
  row(
    '(',
    time,
    '.Sub ',
    time,
    ').',
    words(
      'Hours ¦ Minutes ¦ Seconds ¦ Milliseconds ¦ Microseconds ¦ Nanoseconds ¦ String ¦ Abs ¦ Round 6e10 ¦ Truncate 6e10',
    ),
  ),
  row(
    '(semver ',
    version,
    ').',
    words(
      'Major ¦ Minor ¦ Patch ¦ Prerelease ¦ Metadata ¦ Original ¦ String ¦ IncMajor ¦ IncMinor ¦ IncPatch',
    ),
  ),
  row(
    '(semver ',
    version,
    ').',
    words('Compare ¦ Equal ¦ LessThan ¦ LessThanEqual ¦ GreaterThan ¦ GreaterThanEqual'),
    ' (semver ',
    version,
    ')',
  ),
  row(
    '(getResourceCondition "Synced" $.observed.resources.db).',
    words('Type ¦ Status ¦ Reason ¦ Message ¦ ObservedGeneration ¦ status ¦ LastTransitionTime.IsZero'),
  ),
);

const caseOf = (call) => ({
  // The spec comes last, to show what the call has changed in it.
  text: `{{ $r := ${call} }}{{ typeOf $r }}|{{ $r }}|{{ toJson $r }}${/merge|set |sortAlpha/i.test(call) ? '|{{ pick $s "tags" "nested" "other" "empty" "zones" }}' : ''}`,
  definitions: call.startsWith('include')
    ? '{{ define "show" }}{{ typeOf . }} {{ . }} {{ .a }}{{ end }}'
    : undefined,
});

const RICH =
  /^(printf|semverCompare|mustToDate|date|dateInZone|regex\w+All|regexSplit|urlParse|snakecase|camelcase|index|eq|merge|mergeOverwrite|int|float64|toYaml)$/;

/** `each` calls of every function, and more of those that have the most to get wrong. */
export const generateCalls = (each, seed) => [
  ...[...FUNCTIONS.keys()].flatMap((name, index) => {
    if (Object.hasOwn(UNSTEADY, name)) return [{ text: UNSTEADY[name] }];
    const calls = fc.sample(argumentsOf(name), {
      numRuns: RICH.test(name) ? each * 8 : each,
      seed: seed + index,
      unbiased: true,
    });
    return [...new Set(calls)].map((args) => caseOf(`${name} ${args}`.trim()));
  }),
  ...fc.sample(methodCall, { numRuns: each * 12, seed, unbiased: true }).map(caseOf),
];
