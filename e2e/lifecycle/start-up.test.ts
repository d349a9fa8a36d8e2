import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../rig/index.ts';

test('a cluster that cannot be reached, or named, gets one line that says what to do', async ({ rig }) => {
  const dir = await rig.tempDir();
  const closed = join(dir, 'closed');
  await writeFile(
    closed,
    readFileSync(rig.kubeconfig, 'utf8').replace(/(server"?: "?https:\/\/127.0.0.1):\d+/, '$1:1'),
  );
  const cases = [
    [
      ['--kubeconfig', closed],
      /^leafward: cannot reach the cluster at https:\/\/127.0.0.1:1 .*check that it is running/,
    ],
    [['--kubeconfig', join(dir, 'absent')], /^leafward: cannot read kubeconfig .*absent/],
    [['--context', 'nowhere'], /^leafward: the kubeconfig has no context "nowhere"/],
  ];
  for (const [args, message] of cases) {
    const { exitCode, stderr } = await rig.leafward(['run', ...args]);
    expect([exitCode, stderr.split('\n')]).toEqual([1, [expect.stringMatching(message)]]);
  }
});
