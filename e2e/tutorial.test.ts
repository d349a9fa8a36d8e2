import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { findProgram, KUBECTL } from '@leafward/local';
import { execa } from 'execa';
import { eventually, expect, LEAFWARD, ROOT, test } from './rig/index.ts';
import { startUp } from './rig/up.ts';

const blocks = [
  ...readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8').matchAll(/^```(.*)\n([\s\S]*?)^```$/gm),
];

/** Without what differs from run to run: generated names, ages, times and the port. */
const stable = (text) =>
  text
    .replace(/blog-\w{5}\b/g, 'blog-?')
    .replace(/\d{4}-\d\d-\d\dT[\d:]+Z|(\b\d+(ms|[dhms]) ?)+\b/g, '?')
    .replace(/127\.0\.0\.1:\d+/g, '?')
    .replace(/ +$/gm, '')
    .trim();

test("the tutorial's commands work, and print what it shows", async ({ rig }) => {
  const cwd = await rig.tempDir();
  const { cluster } = await startUp(rig, join(cwd, 'state'), ['--quickstart']);
  const PATH = [dirname(await findProgram(KUBECTL)), process.env.PATH].join(delimiter);
  const env = { KUBECONFIG: cluster.kubeconfig, KUBECACHEDIR: cwd, NO_COLOR: '1', PATH, LEAFWARD };
  const run = (command, reject) =>
    execa('bash', ['-c', `leafward() { node "$LEAFWARD" "$@"; }; ${command}`], {
      cwd,
      env,
      all: true,
      reject,
    });

  let shown = 0;
  for (const [, info, text] of blocks) {
    const file = /title="(.*)"/.exec(info)?.[1];
    if (file) writeFileSync(join(cwd, file), text);
    for (const step of info === 'console' ? text.split(/^\$ /m).slice(1) : []) {
      const [command, ...lines] = step.trim().split('\n');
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
  expect(shown).toBeGreaterThan(5);
});
