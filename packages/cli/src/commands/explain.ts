import { type Command, type CommandUnknownOpts, Option } from '@commander-js/extra-typings';
import { contextOption, kubeconfigOption, namespaceOption } from './cluster-options.ts';
import { durationArgument } from './duration.ts';
import { functionOption, withPackages } from './function-option.ts';
import { objectCommand, parseObjectName, yesOption } from './object-command.ts';
import { collectPaths, failOnOption } from './plan-options.ts';

export const outputOption = <const Extra extends readonly string[]>(...extra: Extra) =>
  new Option('-o, --output <format>', 'how to print it')
    .choices(['text', 'json', 'yaml', ...extra] as const)
    .default('text' as const);

const cascadeOption = () =>
  new Option('--cascade <policy>', 'as for kubectl delete')
    .choices(['background', 'foreground'] as const)
    .default('background' as const);

function addPlanDelete(plan: CommandUnknownOpts): void {
  const command = plan.command('delete').allowExcessArguments();
  command
    .description('show what deleting an object, or those in files, would do')
    .argument('[kind/name]', 'the object, named as for kubectl; also as two words', () =>
      parseObjectName(command.args),
    )
    .option('-f, --filename <path>', 'a file or directory, or - for standard input; repeatable', collectPaths)
    .addOption(namespaceOption())
    .addOption(contextOption())
    .addOption(kubeconfigOption())
    .addOption(cascadeOption())
    .addOption(outputOption('markdown'))
    .addOption(failOnOption())
    .action(async (name, options) => {
      if (!name === !options.filename) command.error('error: give either kind/name or -f');
      await (await import('../explain/plan.ts')).plan(name, options);
    });
}

function addPlanApply(plan: Command): void {
  plan
    .command('apply')
    .description('show what applying files would do to every composite that they reach')
    .requiredOption('-f, --filename <path>', 'a file, a directory, or - (repeatable)', collectPaths)
    .option(
      '--prune-from <path>',
      'earlier files: plan to delete what only they have (repeatable)',
      collectPaths,
    )
    .addOption(namespaceOption())
    .addOption(contextOption())
    .addOption(kubeconfigOption())
    .addOption(outputOption('markdown'))
    .addOption(failOnOption())
    .addOption(functionOption())
    .addOption(new Option('--prune <when>', 'as the controller runs').choices(['safe', 'always'] as const))
    .option('--dry-run-each', 'send a dry run for every write, and not one for all that are equal')
    .action(async (options) => {
      const { planApplyCommand } = await import('../explain/plan-apply.ts');
      await withPackages((packages) =>
        planApplyCommand({ ...options, paths: options.filename, functions: options.function, packages }),
      );
    });
}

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

  const plan = program.command('plan').description('show what a change would do, and change nothing');
  addPlanApply(plan);
  addPlanDelete(plan);

  objectCommand(program, 'delete')
    .description('show the plan, ask, delete, and follow the waves')
    .addOption(cascadeOption())
    .addOption(outputOption())
    .addOption(yesOption())
    .option('--no-wait', 'return once the delete is accepted')
    .option('--timeout <duration>', 'stop following after this long, and fail', durationArgument)
    .action(async (name, options) => (await import('../explain/delete.ts')).deleteObject(name, options));
}
