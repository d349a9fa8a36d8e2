// A short command spends most of its time compiling itself, so the build stores V8's bytecode beside it. Another
// version of Node.js ignores that, and compiles the source. Node.js 20 has no `module.enableCompileCache`.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const sourceOf = (name) => join(__dirname, '../dist', `${name}.script.js`);
const bytecodeOf = (name) =>
  join(__dirname, '../dist', `${name}.${process.platform}-${process.arch}-${process.version}.bytecode`);

function load(name) {
  const filename = sourceOf(name);
  const cachedData = existsSync(bytecodeOf(name)) ? readFileSync(bytecodeOf(name)) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  return { script, main: script.runInThisContext()(require) };
}

module.exports = { sourceOf, bytecodeOf, load };
