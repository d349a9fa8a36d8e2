import { type Command, Option } from '@commander-js/extra-typings';
import { durationArgument } from './duration.ts';
import { objectCommand, yesOption } from './object-command.ts';

export const outputOption = <const Extra extends readonly string[]>(...extra: Extra) =>
  new Option('-o, --output <format>', 'how to print it')
    .choices(['text', 'json', 'yaml', ...extra] as const)
    .default('text' as const);

const cascadeOption = () =>
  new Option('--cascade <policy>', 'as for kubectl delete')
    .choices(['background', 'foreground'] as const)
    .default('background' as const);

export function addExplainCommands(program: Command): void {
  objectCommand(program, 'tree')
    .description('show what an object is made of, and what in it depends on what')
    .addOption(outputOption('dot', 'mermaid'))
    .option('-w, --watch', 'keep it up to date until the object is gone')
    .action(async (name, options) => (await import('../explain/tree.ts')).tree(name, options));

  objectCommand(program, 'why')
    .description('follow a wait down to its root causes, and say how to end each')
    .addOption(outputOption())
    .action(async (name, options) => (await import('../explain/why.ts')).why(name, options));

  objectCommand(
    program.command('plan').description('show what a delete would do, and change nothing'),
    'delete',
  )
    .description('show what deleting an object would do, wave by wave')
    .addOption(cascadeOption())
    .addOption(outputOption())
    .action(async (name, options) => (await import('../explain/plan.ts')).plan(name, options));

  objectCommand(program, 'delete')
    .description('show the plan, ask, delete, and follow the waves')
    .addOption(cascadeOption())
    .addOption(outputOption())
    .addOption(yesOption())
    .option('--no-wait', 'return once the delete is accepted')
    .option('--timeout <duration>', 'stop following after this long, and fail', durationArgument)
    .action(async (name, options) => (await import('../explain/delete.ts')).deleteObject(name, options));
}
