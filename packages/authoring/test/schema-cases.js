// What the API server says of small schemas, rules and values. The unit tests hold Leafward to these verdicts, and
// e2e/composition/schemas.test.ts holds the API server to them.

const text = { type: 'string', maxLength: 100 };
const integer = { type: 'integer' };
const list = (items, more) => ({ type: 'array', maxItems: 10, items, ...more });
const object = (properties, more) => ({ type: 'object', properties, ...more });
const map = (values) => ({ type: 'object', maxProperties: 10, additionalProperties: values });
const ruled = (schema, rule, more) => ({ ...schema, 'x-kubernetes-validations': [{ rule, ...more }] });
const formatted = (format) => ({ ...text, format });
const either = { 'x-kubernetes-int-or-string': true };
const pair = object({ a: integer, b: integer });
const set = list(text, { 'x-kubernetes-list-type': 'set' });

/** A schema, values that it accepts, and values that it refuses. */
// biome-ignore format: a table
export const VALUES = [
  [integer, [1, null], [1.5, '1', true, []]],
  [{ type: 'number' }, [1, 1.5], ['1']],
  [{ type: 'boolean' }, [false], ['false', 0]],
  [{ type: 'integer', format: 'int32' }, [2 ** 31], []],
  [either, [1, '10%'], [1.5, true, {}]],
  [{ type: 'integer', minimum: 1, maximum: 5, exclusiveMaximum: true }, [1, 4], [0, 5]],
  [{ type: 'number', multipleOf: 0.1 }, [0.3], [0.35]],
  [{ type: 'string', minLength: 2, maxLength: 2 }, ['é😀'], ['a', 'abc']],
  [{ type: 'string', pattern: '(?i)^[[:alpha:]]+\\z' }, ['aB'], ['a1']],
  [{ type: 'string', enum: ['a'] }, ['a'], ['b', '']],
  [list(text, { minItems: 1, maxItems: 2 }), [['a']], [[], ['a', 'b', 'c'], [null], [1]]],
  [list({ ...text, nullable: true }), [[null]], []],
  [set, [['a', 'b']], [['a', 'a']]],
  [list({ ...pair, required: ['a'] }, { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['a'] }),
    [[{ a: 1 }, { a: 2 }]], [[{ a: 1 }, { a: 1, b: 2 }]]],
  [{ ...pair, required: ['a'] }, [{ a: 0 }], [{}, { a: null }, { a: 1, c: 1 }]],
  [object({ a: { ...integer, default: 1 } }, { required: ['a'] }), [{}, { a: null }], []],
  [object({ a: { ...integer, nullable: true } }, { required: ['a'] }), [{ a: null }], [{}]],
  [{ ...map(text), minProperties: 1 }, [{ a: 'b' }], [{}, { a: 1 }]],
  [{ ...pair, 'x-kubernetes-preserve-unknown-fields': true }, [{ c: { d: 1 } }], [{ a: 'x' }]],
  [{ ...pair, oneOf: [{ required: ['a'] }, { required: ['b'] }] }, [{ a: 1 }], [{}, { a: 1, b: 1 }]],
  [{ ...pair, anyOf: [{ required: ['a'] }, { required: ['b'] }] }, [{ a: 1, b: 1 }], [{}]],
  [{ ...pair, not: { required: ['a'] }, allOf: [{ required: ['b'] }] }, [{ b: 1 }], [{}, { a: 1, b: 1 }]],
  [formatted('date-time'), ['2024-02-29T10:00:00.5+01:00'], ['2023-02-29T10:00:00Z', '2024-01-01', '2024-01-01T10:00:00']],
  [formatted('date'), ['2024-02-29'], ['2024-2-9', '2024-13-01']],
  [formatted('duration'), ['1h30m', '3 days', '0'], ['soon', '5']],
  [formatted('byte'), ['aGk='], ['aGk', 'a b=']],
  [formatted('uri'), ['https://a.example/b?c', '/path', 'urn:x'], ['a.example', 'http://a b/', '']],
  [formatted('email'), ['a@example.org'], ['a', 'a@']],
  [formatted('hostname'), ['db.example.org', 'db'], ['-db', 'a b', 'a_b.example.org']],
  [formatted('ipv4'), ['10.0.0.1', '010.0.0.1'], ['10.0.0', '::1', '256.0.0.1']],
  [formatted('ipv6'), ['::1'], ['10.0.0.1']],
  [formatted('cidr'), ['10.0.0.1/8', '::/0'], ['10.0.0.0', '10.0.0.0/33']],
  [formatted('mac'), ['00:00:5e:00:53:01'], ['00:00:5e']],
  [formatted('uuid'), ['123E4567e89b12d3a456426614174000'], ['123']],
  [formatted('whatever'), ['x'], []],

  [ruled(pair, 'self.a <= self.b'), [{ a: 1, b: 1 }], [{ a: 2, b: 1 }, { a: 1 }]],
  [ruled(pair, 'self.a > 0 || self.b > 0'), [{ b: 1 }], [{ b: 0 }]],
  [ruled(pair, 'has(self.a) != has(self.b)'), [{ a: 1 }, { a: null, b: 1 }], [{}]],
  [ruled(object({ a: { ...text, nullable: true } }), '!has(self.a)'), [{ a: null }], [{ a: '' }]],
  [ruled(object({ a: { ...integer, default: 2 } }), 'self.a / 3 == 0'), [{}], [{ a: 3 }]],
  [ruled({ type: 'number' }, 'self / 2.0 == 1.5 && self > 2'), [3], [4]],
  [ruled(text, 'self == oldSelf && false'), ['a'], []],
  [ruled(text, "oldSelf.hasValue() || self != 'old'", { optionalOldSelf: true }), ['new'], ['old']],
  [ruled(text, "self.matches('(?i)^[[:alpha:]]+$')"), ['aB'], ['a1']],
  [ruled(either, "type(self) == string ? self.endsWith('%') : self < 5"), ['9%', 4], ['9', 5]],
  [ruled(either, "self == 1 || self == 'one'"), [1, 'one'], [2, 'two']],
  [ruled(object({ 'a-b': text, namespace: text }), 'self.a__dash__b == self.__namespace__ && has(self.namespace)'),
    [{ 'a-b': 'x', namespace: 'x' }], [{ 'a-b': 'y', namespace: 'x' }]],
  [ruled(list(pair), 'has(self[0].a) && self.filter(p, has(p.b)).all(p, p.b > 0)'), [[{ a: 1 }]], [[{}], [], [{ a: 1, b: 0 }]]],
  [ruled(list(text), 'self.all(a, self.exists_one(b, a == b))'), [['a', 'b']], [['a', 'a']]],
  [ruled(list(integer), 'self.all(i, v, v == i)'), [[0, 1]], [[1, 0]]],
  [ruled(map(text), "self.all(k, k.size() < 3) && !('no' in self) && self.exists(k, v, v == k)"), [{ a: 'a' }], [{ a: 'b' }, { no: 'no' }]],
  [ruled(map(integer), "self.a == 1 && self[?'b'].orValue(2) == 2"), [{ a: 1 }], [{ a: 1, b: 3 }, {}]],
  [ruled(object({ p: pair }), 'self.?p.a.orValue(0) < 5 && self.?p.optMap(p, has(p.b)).orValue(true)'),
    [{}, { p: { b: 1 } }], [{ p: { a: 5, b: 1 } }, { p: {} }]],
  [ruled(list(pair), 'self[0] == self[1] && self[0] != null'), [[{ a: 1 }, { a: 1 }]], [[{ a: 1 }, { b: 1 }]]],
  [ruled(object({ a: set, b: set }), 'self.a == self.b'), [{ a: ['x', 'y'], b: ['y', 'x'] }], [{ a: ['x'], b: ['y'] }]],
  [ruled(list(text), "self + ['c'] == ['a', 'c']"), [['a']], [['c'], []]],
  [ruled(formatted('date-time'), "self < timestamp('2025-01-01T00:00:00Z') + duration('1h')"), ['2025-01-01T00:30:00Z'], ['2025-01-01T01:30:00Z']],
  [ruled(formatted('duration'), "self >= duration('1m')"), ['90s'], ['59s']],
  [ruled(formatted('byte'), "self == b'hi'"), ['aGk='], ['aG8=']],
  [ruled(text, "quantity(self).isLessThan(quantity('1Gi'))"), ['1G'], ['1024Mi', 'much']],
  [ruled(text, "cidr('10.0.0.0/8').containsCIDR(self)"), ['10.1.0.0/16'], ['10.0.0.0/7', '::/0', 'x']],
  [ruled(text, "format.dns1123Label().validate(self) != null"), ['a', 'a b'], []],
  [ruled(text, 'int(self) > 0'), ['1'], ['0', 'x']],
];

/** Rules that hold whatever the value. */
export const TRUTHS = [
  "'tacocat'.replace('a', 'o') == 'tococot' && 'aaa'.replace('a', '$&', 1) == '$&aa' && 'abc'.charAt(1) == 'b'",
  "'a,b'.split(',') == ['a', 'b'] && ' A '.trim().lowerAscii() == 'a' && 'abc'.substring(1, 2) == 'b'",
  "'%s is %d, %.1f%%'.format(['a', 2, 0.26]) == 'a is 2, 0.3%' && strings.quote('a') == '\"a\"'",
  "'a1b22'.find('[0-9]+') == '1' && 'a1b22'.findAll('[0-9]+') == ['1', '22'] && matches('ab', 'b')",
  "size('é😀') == 2 && r'\\d'.size() == 2 && '''a\"b'''.size() == 3 && -1 < 0 && 1u + 1u == 2u && 0x10 == 16",
  '[1, 2].isSorted() && [1, 2].sum() == 3 && [2, 1].min() == 1 && [1.0, 2.0].max() == 2.0 && [1, 2, 1].lastIndexOf(1) == 2',
  '[1, 2].map(n, n > 1, n * 2) == [4] && [5].transformList(i, v, i + v) == [5]',
  "{'a': 1}.transformMap(k, v, v + 1) == {'a': 2} && {'a': 'b'}.transformMapEntry(k, v, {v: k}) == {'b': 'a'}",
  'sets.contains([1, 2], [2]) && sets.equivalent([1, 1], [1]) && !sets.intersects([1], [2])',
  "optional.of(1).hasValue() && optional.ofNonZeroValue('').or(optional.of('a')).value() == 'a' && [1].first() == optional.of(1)",
  "isURL('https://a.example') && !isURL('a.example') && url('https://a.example:443/b c?d=1&d=2').getPort() == '443'",
  "url('https://[::1]:80/').getHostname() == '::1' && url('/a b').getEscapedPath() == '/a%20b' && url('/?d=1&d=2').getQuery() == {'d': ['1', '2']}",
  "quantity('100m').add(quantity('200m')) == quantity('0.3') && quantity('1Ki').sub(24).asInteger() == 1000 && !isQuantity('1GB')",
  "sign(quantity('-1')) == -1 && !quantity('1.5').isInteger() && quantity('1k').compareTo(quantity('1000')) == 0",
  "isIP('::1') && !isIP('010.0.0.1') && !isIP('::ffff:1.2.3.4') && ip('::1').family() == 6 && ip('127.0.0.2').isLoopback()",
  "ip.isCanonical('2001:db8::1') && !ip.isCanonical('2001:DB8::1') && ip('10.0.0.1').isGlobalUnicast() && string(ip('0::1')) == '::1'",
  "cidr('10.0.0.1/8').masked() == cidr('10.0.0.0/8') && cidr('::/64').prefixLength() == 64 && cidr('10.0.0.0/8').containsIP(ip('10.2.3.4'))",
  "semver('1.10.0').isGreaterThan(semver('1.9.0')) && !isSemver('v1.0.0') && semver('v1.2', true).minor() == 2",
  "!format.dns1123Label().validate('a-b').hasValue() && format.named('labelValue').value().validate('a b').hasValue()",
  "timestamp('2024-03-01T00:00:00Z').getMonth() == 2 && int(timestamp('1970-01-01T00:01:00Z')) == 60",
];

/** The same, but the API server takes these in a new CRD only from Kubernetes 1.35 on. */
export const NEWER_TRUTHS = [
  '[2, 1].sort() == [1, 2] && [1, 1].distinct() == [1] && [[1], [2]].flatten() == [1, 2] && [1, 2].reverse() == [2, 1]',
  "[1, 2, 3].slice(1, 2) == [2] && lists.range(2) == [0, 1] && ['bb', 'c'].sortBy(s, s.size()) == ['c', 'bb']",
];

/** Rules that the API server refuses in `withRule`, with Leafward's reason. */
export const BAD_RULES = [
  ['self.a >', /does not compile/],
  ['self.a = 1', /does not compile/],
  ['self.a > 0 and self.a < 5', /does not compile/],
  ["self.name == 'x", /does not compile/],
  ['self.nme == "x"', /no field nme \(did you mean name\?\)/],
  ['has(self.spec.a)', /no field spec/],
  ['self.items.all(it, it.c > 0)', /no field c/],
  ['self.items.a > 0', /of type array/],
  ['self.name.length > 0', /of type string/],
  ['self.name.startWith("x")', /startWith/],
  ['this.a > 0', /this/],
  ['self.a', /gives int, not bool/],
  ['self.a == "1"', /int == string/],
  ['self.name > 1', /string > int/],
  ['self.name.matches("(")', /missing closing/],
  ['self.name != null', /string != null/],
  ['has(self)', /has\(\)/],
];

export const withRule = (rule) => ruled(object({ a: integer, name: text, items: list(pair) }), rule);
