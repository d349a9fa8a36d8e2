import { rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

const options = {
  absWorkingDir: root,
  bundle: true,
  // Each command loads its own chunk, so that `render` does not pay for the Kubernetes client.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Bundled CommonJS dependencies still require Node's built-in modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
};

await rm(`${root}dist`, { recursive: true, force: true });
await build({
  ...options,
  entryPoints: {
    main: 'packages/cli/src/main.ts',
    function: 'packages/cli/src/library/function.ts',
    provider: 'packages/cli/src/library/provider.ts',
  },
  outdir: 'dist',
});
// `render` runs in editors and in CI loops. Built alone, it leaves out what only other commands use of shared code.
await build({
  ...options,
  entryPoints: { main: 'packages/cli/src/render-main.ts' },
  outdir: 'dist/render',
  minify: true,
});
