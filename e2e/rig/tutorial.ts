// Follows a page of the docs as a reader would.
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { findProgram, KUBECTL } from '@leafward/local';
import { execa } from 'execa';
import { type Cluster, eventually } from './cluster.ts';
import { expect } from './expect.ts';
import { LEAFWARD, ROOT } from './paths.ts';

/** The page's blocks of code. One with a `file` is to be saved under that name. */
export const blocksOf = (page: string) =>
  [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^```(.*)\n([\s\S]*?)^```$/gm)].map(
    ([, info = '', text = '']) => ({ info, text, file: /title="(.*)"/.exec(info)?.[1] }),
  );

/** Without what differs from run to run: generated names, digests, ages, times and the port. */
const stable = (text: string) =>
  text
    .replace(/blog-\w{5}\b/g, 'blog-?')
    .replace(/-[\da-f]{12}\b/g, '-?')
    .replace(/\d{4}-\d\d-\d\dT[\d:]+Z|(\b(\d+(ms|[dhms]))+ ?)+\b/g, '?')
    .replace(/127\.0\.0\.1:\d+/g, '?')
    .replace(/ +$/gm, '')
    .trim();

/** Saves its files and runs its commands. Gives how many of them printed what the page shows. */
export async function follow(page: string, cluster: Cluster, cwd: string): Promise<number> {
  const PATH = [dirname(await findProgram(KUBECTL)), process.env.PATH].join(delimiter);
  const env = { KUBECONFIG: cluster.kubeconfig, KUBECACHEDIR: cwd, NO_COLOR: '1', PATH, LEAFWARD };
  const run = (command: string, reject: boolean) =>
    execa('bash', ['-c', `leafward() { node "$LEAFWARD" "$@"; }; ${command}`], {
      cwd,
      env,
      all: true,
      reject,
    });

  let shown = 0;
  for (const { info, text, file } of blocksOf(page)) {
    if (file) writeFileSync(join(cwd, file), text);
    for (const step of info === 'console' ? text.split(/^\$ /m).slice(1) : []) {
      const [command = '', ...lines] = step.trim().split('\n');
      if (lines.length === 0) {
        await run(command, true);
        continue;
      }
      // A command whose output is shown only reads, and a person types it more slowly than this.
      await eventually(async () =>
        expect(stable((await run(command, false)).all)).toBe(stable(lines.join('\n'))),
      );
      shown++;
    }
  }
  return shown;
}
