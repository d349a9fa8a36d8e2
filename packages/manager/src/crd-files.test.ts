import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { crdFiles } from './crd-files.ts';

test('crds/ is up to date (if not, run: npx pnpm crds)', () => {
  const folder = new URL('../../../crds/', import.meta.url);
  const stored = readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder), 'utf8')]);
  expect(Object.fromEntries(stored)).toEqual(Object.fromEntries(crdFiles()));
});
