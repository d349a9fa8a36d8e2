import { expect, test } from 'vitest';
import { BAD_RULES, NEWER_TRUTHS, TRUTHS, VALUES, withRule } from '../../test/schema-cases.js';
import { checkObject } from './check-object.ts';
import { ruleFaults } from './rules/rules.ts';

const check = (schema, value, root = {}) =>
  checkObject(
    { apiVersion: 'example.org/v1', kind: 'Any', metadata: { name: 'any' }, value },
    { type: 'object', properties: { value: schema }, ...root },
  );

test.each(VALUES)('%j accepts %j and refuses %j', async (schema, good, bad) => {
  for (const value of good) expect(await check(schema, value), JSON.stringify(value)).toEqual([]);
  for (const value of bad) {
    const types = (await check(schema, value)).map(({ type }) => type);
    expect(
      types.filter((type) => type !== 'unchecked'),
      JSON.stringify(value),
    ).not.toEqual([]);
  }
});

test.each([...TRUTHS, ...NEWER_TRUTHS])('%s holds, and its negation does not', async (rule) => {
  expect(await check(withRule(rule), {})).toEqual([]);
  expect(await check(withRule(`!(${rule})`), {})).toMatchObject([{ type: 'rule', cause: /^failed rule/ }]);
});

test.each(BAD_RULES)('the rule %s is refused', (rule, cause) => {
  expect(ruleFaults(withRule(rule), false)).toEqual([
    [['x-kubernetes-validations', 0, 'rule'], expect.stringMatching(cause)],
  ]);
});

test.each([
  [{}, ['value'], 'failed rule: self.a > 1'],
  [{ message: 'too few' }, ['value'], 'too few'],
  [{ message: 'too few', messageExpression: '"only " + string(self.a)' }, ['value'], 'only 1'],
  [{ message: 'too few', messageExpression: 'self.name' }, ['value'], 'too few'],
  [{ message: 'too few', fieldPath: '.a' }, ['value', 'a'], 'too few'],
  [{ message: 'too few', fieldPath: "['a']" }, ['value', 'a'], 'too few'],
])('a rule with %j is reported at %j as "%s"', async (fields, path, cause) => {
  const schema = { ...withRule(''), 'x-kubernetes-validations': [{ rule: 'self.a > 1', ...fields }] };
  expect(await check(schema, { a: 1 })).toEqual([{ type: 'rule', path, cause }]);
});

test('a rule at the root sees the name', async () => {
  const root = (rule) => ({ 'x-kubernetes-validations': [{ rule }] });
  expect(await check({ type: 'string' }, 'any', root('self.metadata.name == self.value'))).toEqual([]);
  expect(await check({ type: 'string' }, 'other', root('self.metadata.name == self.value'))).toHaveLength(1);
});

test('rules wait until the types are right', async () => {
  expect(await check(withRule('self.a > 1'), { a: 'x' })).toMatchObject([{ type: 'wrongType' }]);
});

test('a rule that loops for long is stopped', async () => {
  const rule = 'lists.range(1000).all(a, lists.range(1000).all(b, lists.range(1000).all(c, true)))';
  expect(await check(withRule(rule), {})).toMatchObject([{ cause: expect.stringContaining('costs more') }]);
});

test('a valid rule that cannot be evaluated is not refused, and is named', async () => {
  const schema = withRule('[?self.?a].size() == 0');
  expect(ruleFaults(schema, false)).toEqual([]);
  expect(await check(schema, {})).toMatchObject([{ type: 'unchecked' }]);
});
