import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { issue, type KeyPair } from '@leafward/local';
import type { Cluster } from '../rig/cluster.ts';

/** The three files that Crossplane and its functions read. */
export async function writeCertificates(dir: string, authority: KeyPair, user: string): Promise<string> {
  const { cert, key } = await issue(authority, { user }, true);
  await mkdir(dir, { recursive: true });
  const files = { 'ca.crt': authority.cert, 'tls.crt': cert, 'tls.key': key };
  for (const [name, pem] of Object.entries(files)) await writeFile(join(dir, name), pem, { mode: 0o600 });
  return dir;
}

/** What Crossplane's package manager leaves for a function that runs. */
export async function installFunction(cluster: Cluster, name: string, endpoint: string): Promise<void> {
  const metadata = { name, labels: { 'pkg.crossplane.io/package': name } };
  const spec = { desiredState: 'Active' };
  await cluster.apply({ apiVersion: 'pkg.crossplane.io/v1', kind: 'FunctionRevision', metadata, spec });
  const patch = JSON.stringify({ status: { endpoint } });
  await cluster.kubectl([
    'patch',
    'functionrevision',
    name,
    '--subresource=status',
    '--type=merge',
    '-p',
    patch,
  ]);
}
