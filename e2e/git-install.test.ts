import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { freshCheckout } from './rig/checkout.ts';
import { expect, test } from './rig/index.ts';

// Not in CI: npm installs every development dependency afresh, with no lock file.
test('npm installs the package from a git URL', { timeout: 900_000 }, async ({ rig }) => {
  const { checkout, project, runIn, bin } = await freshCheckout(rig);
  await runIn(checkout)`git init`;
  await runIn(checkout)`git add .`;
  await runIn(checkout)`git -c user.name=test -c user.email=test@example.org commit -m test`;
  await runIn(project)`npm install --no-audit git+file://${checkout}`;
  expect((await execa(bin, ['--help'])).stdout).toContain('Usage: leafward');
  expect(readdirSync(join(project, 'node_modules/leafward/dist'))).toContain('types');
});
