import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { messageOf, UserError } from '@leafward/model';
import { describeIssues } from '@leafward/model/api';
import { parseYaml, YamlError } from '@leafward/model/yaml';
import { KUBECONFIG, type Kubeconfig } from './schema.ts';

function readKubeconfig(path: string): Kubeconfig {
  try {
    const result = KUBECONFIG.safeParse(parseYaml(readFileSync(path, 'utf8'), path)[0]?.value ?? {});
    if (!result.success) throw new Error(describeIssues(result.error));
    return { ...result.data, file: resolve(path) };
  } catch (error) {
    // The parser's reason may quote the file, and it holds credentials.
    const cause = error instanceof YamlError ? `line ${error.line} is not valid YAML` : messageOf(error);
    throw new UserError(`cannot read kubeconfig ${path}: ${cause}`);
  }
}

/** As in kubectl, a file named by the flag must exist, and one that is only listed in `KUBECONFIG` need not. */
export function readKubeconfigs(flag: string | undefined): Kubeconfig[] {
  if (flag) return [readKubeconfig(flag)];
  const listed = process.env.KUBECONFIG || join(homedir(), '.kube', 'config');
  return listed.split(delimiter).filter(existsSync).map(readKubeconfig);
}

/** Something that an entry gives inline as base64, or as a path from its own file. */
export function readReferenced(kubeconfig: string, path?: string, base64?: string): Buffer | undefined {
  if (base64) return Buffer.from(base64, 'base64');
  try {
    return path ? readFileSync(resolve(dirname(kubeconfig), path)) : undefined;
  } catch (cause) {
    throw new UserError(`cannot read a file that ${kubeconfig} names: ${messageOf(cause)}`, { cause });
  }
}
