import type { CommandUnknownOpts } from '@commander-js/extra-typings';

/** The candidates for the last word, from the commands' own declarations. */
export async function complete(program: CommandUnknownOpts, words: readonly string[]): Promise<string[]> {
  const current = words.at(-1) ?? '';
  const help = program.createHelp();
  const values: Record<string, string> = {};
  let command = program;
  let position = 0;
  let pending: CommandUnknownOpts['options'][number] | undefined;
  // Bash splits `--flag=value` into three words.
  for (const word of words.slice(0, -1).filter((word) => word !== '=')) {
    if (pending) {
      values[pending.attributeName()] = word;
      pending = undefined;
    } else if (word.startsWith('-')) {
      pending = command.options.find(({ long, short, required }) => required && [long, short].includes(word));
    } else {
      const subcommand = command.commands.find((candidate) => candidate.name() === word);
      if (subcommand) command = subcommand;
      else position++;
    }
  }

  async function candidates(): Promise<readonly string[]> {
    if (pending) return pending.argChoices ?? [];
    if (current.startsWith('-')) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
    if (command.commands.length > 0) return help.visibleCommands(command).map((sub) => sub.name());
    const argument = command.registeredArguments[position];
    if (argument?.name() !== 'kind/name') return argument?.argChoices ?? [];
    const { objectNames } = await import('./object-names.ts');
    return objectNames(current, values);
  }
  return (await candidates()).filter((candidate) => candidate.startsWith(current));
}
