import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { nameLength, objectCommand, yesOption } from './object-command.ts';

export function addPrune(program: CommandUnknownOpts): void {
  objectCommand(program, 'prune', { takesMore: true })
    .description('Approve the deletion of resources that a claim or composite no longer wants, but keeps.')
    .argument('[resource...]', 'resource names, as in status.blockers; without any, all that are withheld')
    .addOption(yesOption())
    .action(async (name, _, options, { args }) => {
      const request = { name, namespace: options.namespace, resources: args.slice(nameLength(args)) };
      const { runWorkflow } = await import('../reporter.ts');
      const { prune } = await import('@leafward/workflows/prune');
      await runWorkflow(options, (cluster, reporter) => prune(cluster, reporter, request));
    });
}
