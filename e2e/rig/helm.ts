import { join } from 'node:path';
import { findProgram, type Program } from '@leafward/local';
import { execa } from 'execa';
import { ROOT } from './paths.ts';

export const CHART = join(ROOT, 'deploy/chart');

const version = 'v4.2.0';
const target = `${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
const url = `https://get.helm.sh/helm-${version}-${target}.tar.gz`;

export const HELM: Program = {
  name: 'helm',
  conda: 'kubernetes-helm=4',
  release: { version, url, checksumUrl: `${url}.sha256sum`, member: `${target}/helm` },
};

/** Real Helm. Gives what it printed, or rejects with its error. */
export async function helm(kubeconfig: string, args: readonly string[], input = ''): Promise<string> {
  const command = await findProgram(HELM, { onInstall: console.error });
  const env = { HELM_CACHE_HOME: `${kubeconfig}.cache` };
  return (await execa(command, ['--kubeconfig', kubeconfig, ...args], { input, env })).stdout;
}
