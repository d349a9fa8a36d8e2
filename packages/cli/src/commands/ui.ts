import { type Command, InvalidArgumentError } from '@commander-js/extra-typings';
import { contextOption, kubeconfigOption } from './cluster-options.ts';
import { parseObjectName } from './object-command.ts';

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a port, from 0 to 65535.');
}

export function addUi(program: Command): void {
  const command = program.command('ui').allowExcessArguments();
  command
    .description('serve a read-only page on this machine: the fleet, its graphs, teardowns and history')
    .argument('[kind/name]', "print the address of this object's graph", () => parseObjectName(command.args))
    .option('-n, --namespace <name>', 'show only this namespace (default: all of them)')
    .option('--port <number>', 'the port on 127.0.0.1 (default: any free one)', parsePort)
    .addOption(contextOption())
    .addOption(kubeconfigOption())
    .action(async (name, options) => (await import('../ui.ts')).ui(name, options));
}
