import { type CommandUnknownOpts, InvalidArgumentError, Option } from '@commander-js/extra-typings';

const matching = (pattern: RegExp, expected: string) => (text: string) => {
  if (!pattern.test(text)) throw new InvalidArgumentError(`Expected ${expected}.`);
  return text;
};

const between = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
};

export const shardOption = () =>
  new Option('--shard <name>', 'serve only the XRDs with the label leafward.dev/shard=NAME').argParser(
    matching(/^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i, 'a label value'),
  );

// It takes a value because a plain switch would read LEAFWARD_LEADER_ELECT=false as on.
export const leaderElectOption = () =>
  new Option('--leader-elect [true|false]', 'run the controllers only while holding a Lease')
    .preset('true')
    .argParser((text) => matching(/^(true|false)$/, 'true or false')(text) === 'true');

export const leaseNamespaceOption = () =>
  new Option('--lease-namespace <name>', "where the Lease is (default: the context's namespace)").argParser(
    matching(/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/, "a namespace's name"),
  );

export const leaseSecondsOption = () =>
  new Option('--lease-seconds <n>', 'how long a standby waits for a silent leader')
    .argParser(between(3, 3600))
    .default(15);

export const portOption = () =>
  new Option('--port <n>', 'serve /healthz, /readyz and /metrics on this port').argParser(between(1, 65_535));

export const bindAddressOption = () =>
  new Option('--bind-address <ip>', 'the address of --port')
    .argParser(matching(/^[\da-f.:]+$/i, 'an IP address'))
    .default('127.0.0.1');

/** Each option added from now on may also be given as a variable: `--log-level` as LEAFWARD_LOG_LEVEL. */
export function withEnvironment<Command extends CommandUnknownOpts>(command: Command): Command {
  const addOption = command.addOption.bind(command);
  const variableOf = (option: Option) => `LEAFWARD_${option.name().toUpperCase().replaceAll('-', '_')}`;
  return Object.assign(command, { addOption: (option: Option) => addOption(option.env(variableOf(option))) });
}

export const historyDaysOption = () =>
  new Option('--history-days <n>', 'how long the record of a deletion is kept')
    .argParser(between(1, 3650))
    .default(30);

export const historyLimitOption = () =>
  new Option('--history-limit <n>', 'how many such records are kept')
    .argParser(between(1, 1_000_000))
    .default(10_000);
