import { execa } from 'execa';
import { expect, test } from '../rig/index.ts';
import { peer } from './peers.ts';

// It wants the name of Crossplane's webhook in the refusal, which Leafward's admission policy does not have.
const LISTED_DIFFERENCE = /\/DeletionBlockedWhileInUse$/;

test("Crossplane's conformance tests of Usages pass, but for the wording of the refusal", async ({ rig }) => {
  const options = { env: { KUBECONFIG: rig.kubeconfig }, reject: false };
  const { stdout } = await execa(peer('CONFORMANCE_BIN'), ['-test.v', '-test.run', '^TestUsage'], options);
  const checks = [...stdout.matchAll(/--- (\w+): (\S+\/\S+)/g)].map(([, result, name]) => ({ result, name }));
  expect(checks).toHaveLength(9);
  expect(checks.filter(({ result, name }) => result !== 'PASS' && !LISTED_DIFFERENCE.test(name))).toEqual([]);
  expect(
    stdout.match(/Expected error to mention usage blocking, got: .*This resource is in-use/g),
  ).toHaveLength(3);
  expect(stdout).not.toMatch(/but it succeeded|should still exist/);
});
