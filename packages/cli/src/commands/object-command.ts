import { type CommandUnknownOpts, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { contextOption, kubeconfigOption, namespaceOption } from './cluster-options.ts';

/** `type` is what kubectl takes: a kind, plural or short name, with or without `.group`. */
export type ObjectName = Readonly<{ type: string; name: string }>;

function parseObjectName(text: string): ObjectName {
  const [type, name, ...rest] = text.split('/');
  if (!type || !name || rest.length > 0) throw new InvalidArgumentError('Write it as kind/name.');
  return { type, name };
}

/** A subcommand about one object in a cluster. Its action passes what it gets to `withObject`. */
export const objectCommand = (parent: CommandUnknownOpts, name: string) =>
  parent
    .command(name)
    .argument('<kind/name>', 'the object, named as for kubectl', parseObjectName)
    .addOption(namespaceOption())
    .addOption(contextOption())
    .addOption(kubeconfigOption());

export const yesOption = () => new Option('-y, --yes', 'do not ask first');
