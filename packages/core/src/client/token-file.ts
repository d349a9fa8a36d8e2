import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { loadYaml, type User } from '@kubernetes/client-node';
import { digArray, digString } from '@leafward/model';

/**
 * The file in which this user's token rotates. The library ignores a kubeconfig's `tokenFile`, and keeps a
 * pod's token for a minute even after the API server has refused it.
 */
export function tokenFileOf(user: User | null, kubeconfig: string | undefined): string | undefined {
  const inPod = digString(user?.authProvider, 'config', 'tokenFile');
  if (inPod || !user) return inPod;
  const files = kubeconfig
    ? [kubeconfig]
    : (process.env.KUBECONFIG || join(homedir(), '.kube', 'config')).split(delimiter);
  for (const file of files.filter(existsSync)) {
    const users = digArray(loadYaml(readFileSync(file, 'utf8')), 'users');
    const entry = users.find((it) => digString(it, 'name') === user.name);
    const path = digString(entry, 'user', 'tokenFile');
    if (entry) return path && resolve(dirname(file), path);
  }
  return undefined;
}
