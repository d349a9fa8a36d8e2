import { copyFile, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

await rm(`${root}dist`, { recursive: true, force: true });
const options = {
  absWorkingDir: root,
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
};
// The library exports all of zod. In one build with it, every command would load all of that too.
await Promise.all([
  build({ ...options, entryPoints: { main: 'packages/cli/src/main.ts' } }),
  build({
    ...options,
    entryPoints: { function: 'packages/sdk/src/function.ts', provider: 'packages/sdk/src/provider.ts' },
    chunkNames: 'library-[hash]',
  }),
  // The web view's page, with all that it needs. Only `ui` and `up` read these files.
  build({
    absWorkingDir: `${root}packages/ui/src/page`,
    entryPoints: ['main.ts', 'index.html', 'icon.svg'],
    outdir: `${root}dist/page`,
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
    logLevel: 'warning',
  }),
]);

// The font's licence asks to be passed on with it.
await copyFile(
  `${root}packages/ui/node_modules/@fontsource-variable/inter/LICENSE`,
  `${root}dist/page/inter-licence.txt`,
);
