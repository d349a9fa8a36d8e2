// To install from a git URL, npm runs only this script, and it knows nothing of pnpm's workspace.
// pnpm runs `prepack` by itself.
import { execSync } from 'node:child_process';

if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  // CI lets pnpm replace npm's node_modules without asking.
  const options = { stdio: 'inherit', env: { ...process.env, CI: 'true' } };
  execSync('npx --yes pnpm@12 install --frozen-lockfile --ignore-scripts', options);
  execSync('npm run prepack', options);
}
