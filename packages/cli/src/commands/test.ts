import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { contextOption, kubeconfigOption } from './cluster-options.ts';
import { functionOption, withPackages } from './function-option.ts';
import { clusterSchemasOption, schemasOption, timeoutOption } from './schema-options.ts';

export function addTest(program: CommandUnknownOpts): void {
  program
    .command('test')
    .description('run the files of kind Test against their Compositions, without a cluster')
    .argument('[paths...]', 'files and directories', ['.'])
    .option('-u, --update', 'write the snapshots, instead of comparing with them')
    .option('--watch', 'run again whenever a test, or a file that it reads, changes')
    .option('--junit <file>', 'also write the results as JUnit XML')
    .addOption(functionOption())
    .addOption(timeoutOption())
    .addOption(schemasOption())
    .addOption(clusterSchemasOption())
    .addOption(kubeconfigOption())
    .addOption(contextOption())
    .action(async (paths, options) => {
      const { printTests, printTestsOnChange } = await import('../authoring/test-report.ts');
      if (
        !(await (options.watch
          ? printTestsOnChange(paths)
          : withPackages((packages) => printTests(paths, { ...options, packages }))))
      )
        process.exitCode = 1;
    });
}
