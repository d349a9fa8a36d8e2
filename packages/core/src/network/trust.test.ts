import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';

test('an entry of SSL_CERT_DIR that is no folder is passed over', async () => {
  vi.stubEnv('SSL_CERT_DIR', fileURLToPath(import.meta.url));
  onTestFinished(() => vi.unstubAllEnvs());
  // The authorities are read once, so this takes a module of its own.
  const { systemAuthorities } = await import('./trust.ts?fresh');
  expect(systemAuthorities()).not.toHaveLength(0);
});
