#!/usr/bin/env node
const [command, ...args] = process.argv.slice(2).filter((arg) => arg !== '--');
// Only a module can import a user's function, and a server's stack traces should be readable.
const needsModules =
  command === 'run' || command === 'up' || args.some((arg) => /^--function(=|$)/.test(arg));
if (needsModules) import('../dist/main.js').then(({ main }) => main(process.argv));
else
  require('./precompiled.js')
    .load(command === 'render' ? 'render' : 'commands')
    .main(process.argv);
