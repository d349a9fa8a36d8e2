import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadEndpoint } from './credentials.ts';

test("a kubeconfig's tokenFile is found beside it, and read afresh each time", async () => {
  const dir = await mkdtemp(join(tmpdir(), 'leafward-token-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  const kubeconfig = join(dir, 'kubeconfig');
  const config = {
    clusters: [{ name: 'c', cluster: { server: 'https://127.0.0.1:1' } }],
    users: [{ name: 'u', user: { tokenFile: 'token' } }],
    contexts: [{ name: 'x', context: { cluster: 'c', user: 'u' } }],
    'current-context': 'x',
  };
  await writeFile(kubeconfig, JSON.stringify(config));
  const endpoint = loadEndpoint({ kubeconfig });
  for (const token of ['first', 'second']) {
    await writeFile(join(dir, 'token'), `${token}\n`);
    expect((await endpoint.credentials()).headers.Authorization).toBe(`Bearer ${token}`);
  }
});
