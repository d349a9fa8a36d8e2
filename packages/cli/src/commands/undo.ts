import { type CommandUnknownOpts, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { durationArgument } from './duration.ts';
import { objectCommand, yesOption } from './object-command.ts';

const timeoutOption = () =>
  new Option('--timeout <duration>', 'how long to wait for the outcome')
    .argParser(durationArgument)
    .default(120_000, '2m');

function parseClaim(text: string) {
  const [namespace, name, ...rest] = text.split('/');
  if (!namespace || !name || rest.length > 0) throw new InvalidArgumentError('Write it as namespace/name.');
  return { namespace, name };
}

export function addUndoCommands(program: CommandUnknownOpts): void {
  objectCommand(program, 'retry')
    .description('Try a failed delete, sync or before-delete step again now, at or beneath an object.')
    .addOption(timeoutOption())
    .action(async (name, options) => (await import('../undo.ts')).runRetry(name, options));

  objectCommand(program, 'skip')
    .description('Let a teardown go on without the before-delete steps that it is waiting for.')
    .addOption(yesOption())
    .action(async (name, options) => (await import('../undo.ts')).runSkip(name, options));

  objectCommand(program, 'release')
    .description('Give up on the delete of a managed resource, leave the external thing, and record that.')
    .addOption(yesOption())
    .action(async (name, options) => (await import('../undo.ts')).runRelease(name, options));

  objectCommand(program, 'restore')
    .description('Undo a delete, as far as it can be undone.')
    .addOption(
      new Option('--claim <namespace/name>', 'give a released composite to this claim').argParser(parseClaim),
    )
    .option('--dry-run', 'say what it would do, and change nothing')
    .addOption(timeoutOption())
    .addOption(yesOption())
    .action(async (name, options) => (await import('../undo.ts')).runRestore(name, options));
}
