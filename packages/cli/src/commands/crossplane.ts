import { type Command, Option } from '@commander-js/extra-typings';
import { MODES } from '@leafward/model';
import { contextOption, kubeconfigOption } from './cluster-options.ts';
import { durationArgument } from './duration.ts';
import { yesOption } from './object-command.ts';

export const modeOption = (description: string) => new Option('--mode <mode>', description).choices(MODES);

function moveCommand(program: Command, name: string) {
  const command = program
    .command(name)
    .argument('[xrd]', 'the name of the XRD, in beside mode')
    .addOption(modeOption('beside moves one XRD, and standalone moves all').default('beside' as const))
    .option('--dry-run', 'only check, and print the steps')
    .addOption(
      new Option('--timeout <duration>', 'how long to wait at one step')
        .argParser(durationArgument)
        .default(120_000, '2m'),
    )
    .addOption(yesOption())
    .addOption(contextOption())
    .addOption(kubeconfigOption());
  return command.hook('preAction', () => {
    const [xrd] = command.args;
    if (command.opts().mode === 'beside' && !xrd)
      command.error('error: name an XRD, or pass --mode standalone');
    if (command.opts().mode === 'standalone' && xrd)
      command.error('error: --mode standalone moves every XRD, so it takes no name');
  });
}

export function addCrossplaneCommands(program: Command): void {
  moveCommand(program, 'takeover')
    .description('move a live API from Crossplane to Leafward, and recreate nothing')
    .action(async (xrd, options) => {
      const { takeover } = await import('@leafward/workflows/crossplane/takeover');
      const { runWorkflow } = await import('../reporter.ts');
      await runWorkflow(options, ({ client }, reporter) => takeover(client, xrd, options, reporter));
    });

  moveCommand(program, 'handback')
    .description('move a live API from Leafward to Crossplane, and recreate nothing')
    .option('--offline', 'Leafward is stopped: do not wait for it')
    .option('--force', 'go ahead although deletions are under way, or prunes are withheld')
    .action(async (xrd, options) => {
      const { handback } = await import('@leafward/workflows/crossplane/handback');
      const { runWorkflow } = await import('../reporter.ts');
      await runWorkflow(options, ({ client }, reporter) => handback(client, xrd, options, reporter));
    });
}
