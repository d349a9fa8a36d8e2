// Runs a bundle's commands, so that V8 compiles what they use, and stores the bytecode. None reaches a cluster.
import { writeFileSync } from 'node:fs';
import precompiled from '../bin/precompiled.js';

const OFFLINE = '--kubeconfig nowhere app/shop';
const REHEARSALS = {
  render: ['render scripts/rehearsal.yaml scripts/rehearsal.yaml --xrd scripts/rehearsal.yaml'],
  commands: [
    'validate examples',
    ...['tree', 'why', 'plan delete', 'delete'].map((name) => `${name} ${OFFLINE}`),
  ],
};

const name = process.argv[2];
const { script, main } = precompiled.load(name);
for (const command of REHEARSALS[name]) await main(['node', 'leafward', ...command.split(' ')]);
writeFileSync(precompiled.bytecodeOf(name), script.createCachedData());
// The others fail by design, for want of a cluster.
if (name !== 'render') process.exitCode = 0;
