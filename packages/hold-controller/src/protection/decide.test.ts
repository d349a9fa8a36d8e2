import { expect, test } from 'vitest';
import { protectionWants } from './decide.ts';

const KEY = 'leafward.dev/protected';
const object = (name, annotations, namespace?) => ({
  apiVersion: 'example.org/v1',
  kind: 'Thing',
  metadata: { name, namespace, annotations },
});
const set = (value) => (value === undefined ? {} : { [KEY]: value });
const copied = (value) => ({ [KEY]: value, 'leafward.dev/protected-by-claim': value });

// What the database's protection holds, in a tree of claim, composite and database.
test.each([
  { rule: 'nothing is protected unasked', want: {} },
  { rule: "a claim's setting reaches the database", claim: 'true', want: { db: 'protected' } },
  { rule: 'a bad value is on', claim: 'False', want: { db: 'protected' } },
  { rule: 'the nearest setting wins', claim: 'true', db: 'false', want: {} },
  {
    rule: "the platform's setting is summed upward, past any false",
    claim: 'false',
    db: 'true',
    want: { db: 'protected', composite: 'beneath', claim: 'beneath', team: 'beneath' },
  },
  {
    rule: 'a default is summed so that false can clear it',
    byDefault: 'db',
    want: { db: 'protected', composite: 'protected', claim: 'protected', team: 'beneath' },
  },
  { rule: 'false above clears a default', claim: 'false', byDefault: 'db', want: { db: 'cleared' } },
  { rule: "an API's default flows down", byDefault: 'claim', want: { db: 'protected' } },
  { rule: 'the claim outranks a copy that lags', claim: 'false', composite: copied('true'), want: {} },
  {
    rule: "the claim does not outrank an operator's setting",
    claim: 'false',
    composite: set('true'),
    want: { db: 'protected' },
  },
  { rule: 'what a lost owner passed down is kept', kept: true, want: { db: 'protected' } },
])('$rule', ({ claim, composite, db, byDefault, kept, want }) => {
  const chain = [object('db', set(db)), object('composite', composite), object('claim', set(claim), 'team')];
  const wants = protectionWants({
    chain,
    kept,
    isProtectedByDefault: ({ metadata }) => metadata.name === byDefault,
  });
  expect(Object.fromEntries(wants.map(({ target, mark }) => [target.name, mark]))).toEqual(want);
});
