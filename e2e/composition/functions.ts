import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { issue, type KeyPair } from '@leafward/cli/local';

/** The three files that Crossplane and its functions read. */
export async function writeCertificates(dir: string, authority: KeyPair, user: string): Promise<string> {
  const { cert, key } = await issue(authority, { user }, true);
  await mkdir(dir, { recursive: true });
  const files = { 'ca.crt': authority.cert, 'tls.crt': cert, 'tls.key': key };
  for (const [name, pem] of Object.entries(files)) await writeFile(join(dir, name), pem);
  return dir;
}
