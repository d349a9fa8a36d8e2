// Writes the library's declarations to dist/types. The workspace's packages are not published, so imports
// of them become relative.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const types = join(root, 'dist/types');

function declarationOf(name, subpath) {
  const { exports } = JSON.parse(readFileSync(join(root, 'packages', name, 'package.json'), 'utf8'));
  return join(types, name, exports[`.${subpath}`]);
}

execFileSync(join(root, 'node_modules/.bin/tsc'), ['-p', 'tsconfig.types.json'], {
  cwd: root,
  stdio: 'inherit',
});

for (const entry of readdirSync(types, { recursive: true }).filter((name) => name.endsWith('.d.ts'))) {
  const file = join(types, entry);
  const text = readFileSync(file, 'utf8').replace(
    /(['"])@leafward\/([\w-]+)([\w/-]*)\1/g,
    (_, _quote, name, subpath) => `'./${relative(dirname(file), declarationOf(name, subpath))}'`,
  );
  writeFileSync(file, text);
}
