import { Argument, type Command } from '@commander-js/extra-typings';
import { printableLines } from '@leafward/model';
import { SCRIPTS } from '../completion/scripts.ts';

export function addCompletion(program: Command): void {
  program
    .command('completion')
    .description('print a completion script, to load with: source <(leafward completion bash)')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish'] as const))
    .action((shell) => console.log(SCRIPTS[shell]));

  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action(async (words) => {
      const { complete } = await import('../completion/complete.ts');
      for (const candidate of await complete(program, words)) console.log(printableLines(candidate));
    });
}
