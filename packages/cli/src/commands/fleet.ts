import { type Command, Option } from '@commander-js/extra-typings';
import { contextOption, kubeconfigOption } from './cluster-options.ts';
import { durationArgument } from './duration.ts';
import { outputOption } from './explain.ts';
import { parseObjectName } from './object-command.ts';

const fleetCommand = (program: Command, name: string) =>
  program
    .command(name)
    .option('-n, --namespace <name>', 'the namespace to look at (default: that of the context)')
    .addOption(new Option('-A, --all-namespaces', 'look at the whole cluster').conflicts('namespace'))
    .addOption(outputOption())
    .addOption(contextOption())
    .addOption(kubeconfigOption());

export function addFleetCommands(program: Command): void {
  fleetCommand(program, 'status')
    .description('list what needs attention, by root cause, with the command that ends each')
    .option('-l, --selector <labels>', 'only what has these labels, as for kubectl')
    .option('--all', 'list every claim under each cause, with its own commands')
    .option('--check', 'exit with 3 if anything needs attention')
    .addOption(new Option('-w, --watch', 'keep it up to date').conflicts('check'))
    .action(async (options) => (await import('../fleet.ts')).status(options));

  const history = fleetCommand(program, 'history').allowExcessArguments();
  history
    .description('list what was destroyed, archived or let go, and why')
    .argument('[kind/name]', 'only what concerns this claim, composite or resource', () =>
      parseObjectName(history.args),
    )
    .option('--since <duration>', 'only what is newer than this, such as 12h or 7d', durationArgument)
    .action(async (name, options) => (await import('../fleet.ts')).history(name, options));
}
