import { expect, test } from 'vitest';
import { decideDefinition } from './decide.ts';

const DELETED = { deletionTimestamp: '2026-01-01T00:00:00Z' };
const CASCADING = { annotations: { 'leafward.dev/delete-strategy': 'Cascading' } };
const object = (kind, metadata) => ({
  apiVersion: 'example.org/v1',
  kind,
  metadata: { name: kind, ...metadata },
});

test.each([
  { rule: 'without instances holds only its CRDs', claims: 0, composites: 0, held: ['CRD'] },
  { rule: 'with instances is held too', held: ['CRD', 'XRD'] },
  { rule: 'is not held if its delete cascades', xrd: CASCADING, held: ['CRD'] },
  {
    rule: 'unless that would take something protected',
    xrd: CASCADING,
    protectedInstance: object('App', {}),
    held: ['CRD', 'XRD'],
  },
  { rule: 'deletes its claims first', xrd: { ...CASCADING, ...DELETED }, held: ['CRD'], doomed: 'App' },
  {
    rule: 'and then its composites',
    xrd: { ...CASCADING, ...DELETED },
    claims: 0,
    held: ['CRD'],
    doomed: 'XApp',
  },
  {
    rule: 'but not while its claims cannot be listed',
    xrd: { ...CASCADING, ...DELETED },
    claims: undefined,
    held: ['CRD'],
    doomed: 'App',
  },
  {
    rule: 'deletes nothing in an orphan delete',
    xrd: { ...CASCADING, ...DELETED, finalizers: ['orphan'] },
    held: ['CRD'],
  },
  { rule: 'deletes nothing unless it cascades', xrd: DELETED, held: ['CRD'] },
  { rule: 'frees its CRDs after the last instance', xrd: DELETED, claims: 0, composites: 0, held: [] },
])('an XRD $rule', ({ rule: _, xrd, held, doomed, ...given }) => {
  const definition = {
    xrd: object('XRD', { uid: 'xrd', ...xrd }),
    spec: { group: 'example.org', names: { plural: 'xapps' } },
    claim: object('App', {}),
    composite: object('XApp', {}),
  };
  const crds = [object('CRD', { ownerReferences: [{ uid: 'xrd' }] })];
  const plan = decideDefinition({ definition, crds, claims: 1, composites: 1, ...given });
  expect([plan.wants.map(({ target }) => target.kind), plan.doomed?.kind]).toEqual([held, doomed]);
});
