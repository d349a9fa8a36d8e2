import { execFileSync } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import precompiled from '../bin/precompiled.js';

const root = fileURLToPath(new URL('..', import.meta.url));

const common = { absWorkingDir: root, bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };

await rm(`${root}dist`, { recursive: true, force: true });
await build({
  ...common,
  entryPoints: {
    main: 'packages/cli/src/main.ts',
    function: 'packages/sdk/src/function.ts',
    provider: 'packages/sdk/src/provider.ts',
  },
  outdir: 'dist',
  splitting: true,
  format: 'esm',
  // Bundled CommonJS dependencies still require Node's built-in modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
});

// The short commands are scripts with stored bytecode: see bin/precompiled.js. Few of them ever need gRPC.
const script = { ...common, minify: true, lineLimit: 200 };
await build({
  ...script,
  entryPoints: ['packages/functions/src/remote/endpoint.ts'],
  outfile: 'dist/endpoint.cjs',
});

const leaveOut = {
  name: 'leave-out',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /remote\/endpoint\.ts$/ }, () => ({ path: '../dist/endpoint.cjs', external: true }));
    // Commander loads it for subcommands that are programs of their own, and Leafward has none.
    onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      importer.includes('commander') ? { path, namespace: 'unused' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

// `render` runs in editors and in CI loops. Built alone, it leaves out what only other commands use of shared code.
for (const [name, entry] of Object.entries({ render: 'render-main.ts', commands: 'main.ts' })) {
  await build({
    ...script,
    entryPoints: [`packages/cli/src/${entry}`],
    outfile: precompiled.sourceOf(name),
    format: 'iife',
    globalName: 'bundle',
    banner: { js: '(function (require) {' },
    footer: { js: 'return bundle.main; })' },
    supported: { 'dynamic-import': false },
    external: ['@leafward/manager/run', '@leafward/local/up'],
    plugins: [leaveOut],
  });
  execFileSync(process.execPath, ['scripts/rehearse.js', name], { cwd: root, stdio: 'pipe' });
}
