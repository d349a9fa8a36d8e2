import type { Command } from '@commander-js/extra-typings';
import { contextOption, kubeconfigOption } from './cluster-options.ts';
import { yesOption } from './object-command.ts';

export function addUninstall(program: Command): void {
  program
    .command('uninstall')
    .description("remove Leafward's policies, holds, finalizers and anchors, and no user's object")
    .option('--dry-run', 'only say what would be removed')
    .option('--force', 'go ahead although deletions are under way: they then end in no particular order')
    .addOption(yesOption())
    .addOption(contextOption())
    .addOption(kubeconfigOption())
    .action(async (options) => (await import('../uninstall.ts')).runUninstall(options));
}
