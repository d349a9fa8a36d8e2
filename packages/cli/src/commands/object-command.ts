import { type CommandUnknownOpts, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import type { ObjectName } from '@leafward/inspect/resolve';
import { contextOption, kubeconfigOption, namespaceOption } from './cluster-options.ts';

export function parseObjectName(words: readonly string[]): ObjectName {
  const [type, name, ...rest] = words.flatMap((word) => word.split('/'));
  if (!type || !name || rest.length > 0)
    throw new InvalidArgumentError('Name one object, as kind/name or as kind name.');
  return { type, name };
}

/** How many of a command's arguments name its object. */
export const nameLength = ([first]: readonly string[]): number => (first?.includes('/') ? 1 : 2);

/** A subcommand about one object in a cluster. Its action passes what it gets to `withObject`. */
export function objectCommand(parent: CommandUnknownOpts, name: string, { takesMore = false } = {}) {
  // The excess argument is the second word of kubectl's `kind name`.
  const command = parent.command(name).allowExcessArguments();
  return command
    .argument('<kind/name>', 'the object, named as for kubectl; also as two words', () =>
      parseObjectName(takesMore ? command.args.slice(0, nameLength(command.args)) : command.args),
    )
    .addOption(namespaceOption())
    .addOption(contextOption())
    .addOption(kubeconfigOption());
}

export const yesOption = () => new Option('-y, --yes', 'do not ask first');
