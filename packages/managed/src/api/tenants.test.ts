import { expect, test } from 'vitest';
import { httpServerOf } from '../support/http.ts';
import { ownerNameOf } from './ownership.ts';
import { configRefOf } from './policy.ts';
import { isServerAllowed } from './tenants.ts';

test.each([
  ['db.example.org:5432', true],
  ['DB.Example.org:5432', true],
  ['db.example.org:5433', false],
  ['other.db.example.org:5432', false],
  ['eu.vault.example.org:443', true],
  ['a.eu.vault.example.org:443', true],
  ['vault.example.org:443', false],
  ['myvault.example.org:443', false],
  ['other.test\0.vault.example.org:443', false],
  ['other.test:1,.vault.example.org:443', false],
  ['', false],
])('the server %j is allowed: %s', (server, isAllowed) => {
  expect(isServerAllowed(server, ['db.example.org:5432', '*.vault.example.org:443'])).toBe(isAllowed);
});

test.each([
  ['https://vault.example.org', 'vault.example.org:443'],
  ['http://Vault.example.org/under', 'vault.example.org:80'],
  ['http://[::1]:8200', '[::1]:8200'],
  ['https://other.test\\.vault.example.org', 'other.test:443'],
])('%s leads to %s', (address, server) => {
  expect(httpServerOf({ address })).toBe(server);
});

test.each([
  [undefined, undefined, { kind: 'ProviderConfig', name: 'default', namespace: undefined }],
  ['a', undefined, { kind: 'ClusterProviderConfig', name: 'default', namespace: undefined }],
  ['a', { kind: 'ProviderConfig', name: 'own' }, { kind: 'ProviderConfig', name: 'own', namespace: 'a' }],
])('in the namespace %s, %j names %j', (namespace, providerConfigRef, wanted) => {
  expect(configRefOf({ metadata: { namespace }, spec: { providerConfigRef } })).toMatchObject(wanted);
});

test.each([
  [{}, 'namespace/a/object/db'],
  [{ 'crossplane.io/composite': 'shop' }, 'namespace/a/composite/shop'],
  [{ 'crossplane.io/claim-namespace': 'b', 'crossplane.io/claim-name': 'shop' }, 'namespace/a/claim/b/shop'],
])('a twin with the labels %j belongs to %s', (labels, owner) => {
  expect(ownerNameOf({ metadata: { name: 'db', namespace: 'a', labels } })).toBe(owner);
});
