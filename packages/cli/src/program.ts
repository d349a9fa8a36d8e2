import { Command } from '@commander-js/extra-typings';
import { addExplainCommands } from './commands/explain.ts';
import { addRun } from './commands/run.ts';
import { addUndoCommands } from './commands/undo.ts';

/** Each `add…` only declares its commands. Their actions import the rest, so that start-up stays short. */
export function createProgram(): Command {
  const program = new Command('leafward')
    .description("A Kubernetes composition controller that reads Crossplane's YAML and deletes leaves first.")
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();
  addExplainCommands(program);
  addRun(program);
  addUndoCommands(program);
  return program;
}
