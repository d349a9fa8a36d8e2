import { type Command, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { contextOption, kubeconfigOption } from './cluster-options.ts';
import { modeOption } from './crossplane.ts';
import { durationArgument } from './duration.ts';
import { functionOption } from './function-option.ts';
import {
  bindAddressOption,
  historyDaysOption,
  historyLimitOption,
  leaderElectOption,
  leaseNamespaceOption,
  leaseSecondsOption,
  portOption,
  shardOption,
  withEnvironment,
} from './operation-options.ts';

function serverList(text: string): string[] {
  const entries = text.split(',').map((entry) => entry.trim());
  const bad = entries.find((entry) => !/^(\*\.)?[^\s/*]+:\d+$/.test(entry));
  if (bad === undefined) return entries;
  throw new InvalidArgumentError(`Write "${bad}" as HOST:PORT or *.DOMAIN:PORT.`);
}

export function addRun(program: Command): void {
  withEnvironment(program.command('run'))
    .description("install or update Leafward's CRDs and admission policies, then run the controllers")
    .addOption(kubeconfigOption())
    .addOption(contextOption())
    .addOption(shardOption())
    .addOption(leaderElectOption())
    .addOption(leaseNamespaceOption())
    .addOption(leaseSecondsOption())
    .addOption(portOption())
    .addOption(bindAddressOption())
    .addOption(
      modeOption('beside Crossplane, or in its place (default: standalone, where it was never installed)'),
    )
    .addOption(functionOption())
    .option('--break-glass-group <group>', 'members of this group may delete what is held or protected')
    .option('--tls-dir <dir>', 'holds ca.crt, tls.crt and tls.key, for mTLS to functions')
    .option(
      '--package-namespace <name>',
      'where providers and functions run (default: where they run already, or crossplane-system)',
    )
    .option(
      '--plain-http-registry <hosts>',
      'registries to pull packages from without TLS, separated by commas',
      (hosts, earlier: string[] = []) => [...earlier, ...hosts.split(',')],
    )
    .addOption(
      new Option('--prune <when>', 'safe keeps unwanted data until someone asks for it to be deleted')
        .choices(['safe', 'always'] as const)
        .default('safe' as const),
    )
    .addOption(
      new Option(
        '--default-deletion-policy <policy>',
        "for new resources of Leafward's providers that name none",
      )
        .choices(['Archive', 'Delete', 'Retain'] as const)
        .default('Archive' as const),
    )
    .addOption(
      new Option(
        '--protect <which>',
        'which of those are protected by default; destructive means policy Delete',
      )
        .choices(['none', 'destructive', 'all'] as const)
        .default('destructive' as const),
    )
    .addOption(
      new Option('--poll-interval <duration>', 'how often each of those is compared with its service')
        .argParser(durationArgument)
        .default(60_000, '1m'),
    )
    .option(
      '--tenant-servers <list>',
      'the HOST:PORT entries that a namespaced ProviderConfig may name',
      serverList,
    )
    .addOption(historyDaysOption())
    .addOption(historyLimitOption())
    .addOption(
      new Option('--log-level <level>', 'how much to log')
        .choices(['error', 'warn', 'info', 'debug'] as const)
        .default('info' as const),
    )
    .addOption(
      new Option('--log-format <format>', 'default: text on a terminal, json elsewhere').choices([
        'text',
        'json',
      ] as const),
    )
    .action(async (settings) => (await import('@leafward/manager/run')).run(settings));
}
