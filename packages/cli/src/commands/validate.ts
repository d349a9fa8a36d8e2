import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { contextOption, kubeconfigOption } from './cluster-options.ts';
import { functionOption } from './function-option.ts';
import { clusterSchemasOption, schemasOption, timeoutOption } from './schema-options.ts';

export function addValidate(program: CommandUnknownOpts): void {
  program
    .command('validate')
    .description(
      'check XRDs, Compositions, claims and what they compose against their schemas, without a cluster',
    )
    .argument('<paths...>', 'files and directories; - is standard input')
    .option('--strict', 'fail on warnings too')
    .addOption(functionOption())
    .addOption(timeoutOption())
    .addOption(schemasOption())
    .addOption(clusterSchemasOption())
    .addOption(kubeconfigOption())
    .addOption(contextOption())
    .action(async (paths, options) => {
      const { printReport } = await import('../authoring/validation-report.ts');
      const { validate } = await import('@leafward/authoring/validate/validate');
      if (!printReport(await validate(paths, options), !!options.strict)) process.exitCode = 1;
    });
}
