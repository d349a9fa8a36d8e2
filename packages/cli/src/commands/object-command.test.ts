import { expect, test } from 'vitest';
import { emptyProgram } from '../execute.ts';
import { objectCommand } from './object-command.ts';

function parse(line) {
  const program = emptyProgram().configureOutput({ writeErr() {} });
  const command = objectCommand(program, 'tree').action(() => {});
  program.parse(['tree', ...line.split(' ')], { from: 'user' });
  return command.processedArgs;
}

test.for(['site/fin', 'site fin', 'site -n shop fin'])('takes %s', (line) => {
  expect(parse(line)).toEqual([{ type: 'site', name: 'fin' }]);
});

test.for(['site', 'site/', 'site a b', 'site/a b', 'site/a site/b', 'site a/b'])('refuses %s', (line) => {
  expect(() => parse(line)).toThrow('Name one object, as kind/name or as kind name.');
});
