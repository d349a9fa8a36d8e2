import { type Command, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { durationArgument } from './duration.ts';
import { objectCommand } from './object-command.ts';

const outputOption = () =>
  new Option('-o, --output <format>', 'how to print it')
    .choices(['text', 'json', 'yaml'] as const)
    .default('text' as const);

function revisionArgument(text: string): number {
  if (!/^[1-9]\d*$/.test(text))
    throw new InvalidArgumentError('Give a number from `leafward rollout history`.');
  return Number(text);
}

export function addRollout(program: Command): void {
  const rollout = program.command('rollout').description("follow and steer a Composition's staged rollout");
  const load = () => import('../rollout.ts');

  objectCommand(rollout, 'status')
    .description('follow the rollout to its end; exit with 3 if it halts or is undone')
    .addOption(outputOption())
    .option('--no-watch', 'say how it stands now, and return')
    .option('--timeout <duration>', 'stop following after this long, and fail', durationArgument)
    .action(async (name, options) => (await load()).status(name, options));

  objectCommand(rollout, 'history')
    .description('list the revisions, with their composites and how their rollouts ended')
    .addOption(outputOption())
    .action(async (name, options) => (await load()).history(name, options));

  objectCommand(rollout, 'pause')
    .description('keep every composite on the revision that it has')
    .action(async (name, options) => (await load()).pause(name, options));

  objectCommand(rollout, 'resume')
    .description('go on after a pause, a halt or an undo')
    .option('--skip-failed', 'go on although composites have failed on the revision')
    .action(async (name, options) => (await load()).resume(name, options));

  objectCommand(rollout, 'undo')
    .description('move composites back to the revision before, until the Composition next changes')
    .option('--to-revision <number>', 'go back to this revision instead', revisionArgument)
    .action(async (name, options) => (await load()).undo(name, options));
}
