import type { Command } from '@commander-js/extra-typings';
import { addCompletion } from './commands/completion.ts';
import { addCrossplaneCommands } from './commands/crossplane.ts';
import { addExplainCommands } from './commands/explain.ts';
import { addFleetCommands } from './commands/fleet.ts';
import { addPrune } from './commands/prune.ts';
import { addRender } from './commands/render.ts';
import { addRollout } from './commands/rollout.ts';
import { addRun } from './commands/run.ts';
import { addTest } from './commands/test.ts';
import { addUi } from './commands/ui.ts';
import { addUndoCommands } from './commands/undo.ts';
import { addUninstall } from './commands/uninstall.ts';
import { addUp } from './commands/up.ts';
import { addValidate } from './commands/validate.ts';
import { addXpkg } from './commands/xpkg.ts';
import { emptyProgram } from './execute.ts';

/** Each `add…` only declares its commands. Their actions import the rest, so that start-up stays short. */
export function createProgram(): Command {
  const program = emptyProgram();
  addExplainCommands(program);
  addFleetCommands(program);
  addUi(program);
  addRender(program);
  addValidate(program);
  addTest(program);
  addXpkg(program);
  addRun(program);
  addPrune(program);
  addRollout(program);
  addUndoCommands(program);
  addUp(program);
  addUninstall(program);
  addCompletion(program);
  addCrossplaneCommands(program);
  return program;
}
