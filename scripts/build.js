import { rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

await rm(`${root}dist`, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: {
    main: 'packages/cli/src/main.ts',
    function: 'packages/sdk/src/function.ts',
    provider: 'packages/sdk/src/provider.ts',
  },
  outdir: 'dist',
  bundle: true,
  // What a command imports lazily becomes a chunk of its own, so that each loads only what it uses.
  splitting: true,
  platform: 'node',
  // Less to read at each start. Names stay, and lines stay short, for stack traces.
  minifyWhitespace: true,
  lineLimit: 120,
  target: 'node20',
  logLevel: 'warning',
  format: 'esm',
  // Bundled CommonJS dependencies still require Node's built-in modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
});
