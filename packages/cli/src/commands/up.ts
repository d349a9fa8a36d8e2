import type { Command } from '@commander-js/extra-typings';
import type { UpSettings } from '@leafward/local/up';

/** The flags of `run` that make no sense for one process on its own cluster. */
const NOT_LOCAL = /^(kubeconfig|context|shard|leader-elect|lease-.*)$/;

/** After `run`, whose other flags it shares. */
export function addUp(program: Command): void {
  const up = program
    .command('up')
    .description('start a real control plane on this machine, and run the controllers on it')
    .option('--dir <dir>', 'where its state is kept, and its kubeconfig written', '.leafward')
    .option('--quickstart', 'load the example platform, and a claim');
  const shared = program.commands.find((command) => command.name() === 'run')?.options ?? [];
  for (const option of shared) if (!NOT_LOCAL.test(option.name())) up.addOption(option);
  up.action(async (settings) => (await import('../up.ts')).runUp(settings as UpSettings));
}
