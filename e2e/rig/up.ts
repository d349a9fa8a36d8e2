import { join } from 'node:path';
import { execa } from 'execa';
import { Cluster, eventually } from './cluster.ts';
import { LEAFWARD } from './paths.ts';
import type { Rig } from './rig.ts';

type Options = Readonly<{ node?: string; bin?: string; env?: Record<string, string> }>;

/** Runs the real `leafward up` until the test ends, and waits until it has printed the next steps. */
export async function startUp(rig: Rig, dir: string, args: readonly string[], options: Options = {}) {
  const { node = process.execPath, bin = LEAFWARD, env } = options;
  const child = execa(node, [bin, 'up', '--dir', dir, ...args], { env, all: true, reject: false });
  rig.defer(() => child.kill('SIGKILL') && child);
  let output = '';
  child.all.on('data', (chunk) => {
    output += chunk;
  });
  await eventually(() => output.includes('Ctrl-C') || child.exitCode !== null);
  if (child.exitCode !== null) throw new Error(`leafward up ended:\n${output}`);
  const cluster = new Cluster(join(dir, 'kubeconfig'), 'default');
  rig.defer(() => cluster.client.close());
  return { process: child, cluster, output: () => output };
}
