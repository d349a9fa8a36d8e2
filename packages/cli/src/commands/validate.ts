import type { CommandUnknownOpts } from '@commander-js/extra-typings';

export function addValidate(program: CommandUnknownOpts): void {
  program
    .command('validate')
    .description('check XRDs, Compositions, claims and composites against each other, without a cluster')
    .argument('<paths...>', 'files and directories; - is standard input')
    .option('--strict', 'fail on warnings too')
    .action(async (paths, { strict }) => {
      const { printReport } = await import('@leafward/authoring/validate/report');
      const { validate } = await import('@leafward/authoring/validate/validate');
      if (!printReport(validate(paths), !!strict)) process.exitCode = 1;
    });
}
