import { type CommandUnknownOpts, Option } from '@commander-js/extra-typings';
import { printableLines } from '@leafward/model';
import { contextOption, kubeconfigOption } from './cluster-options.ts';
import { collectPairs, functionOption, withPackages } from './function-option.ts';
import { clusterSchemasOption, schemasOption, timeoutOption } from './schema-options.ts';

export function addRender(program: CommandUnknownOpts): void {
  program
    .command('render')
    .description('print what a Composition makes of a composite or a claim, without a cluster')
    .argument('<resource>', 'a file with the composite or the claim; - is standard input')
    .argument('<composition>', 'a file with the Composition; of several, the one that a cluster would choose')
    .argument(
      '[functions]',
      'a file or directory of Functions, which run from their packages unless built in',
    )
    .option('--xrd <file>', 'check the composite against this XRD, and apply its defaults')
    .option('-o, --observed-resources <path>', 'composed resources that exist already')
    .option(
      '-e, --required-resources <path>',
      'objects that functions may ask for, such as EnvironmentConfigs',
    )
    .addOption(new Option('--extra-resources <path>').hideHelp())
    .option('-s, --required-schemas <path>', 'OpenAPI v3 documents, from kubectl get --raw /openapi/v3/…')
    .option('--function-credentials <path>', "the Secrets that the steps' credentials name")
    .option(
      '--context-files <key=file>',
      "a value of the pipeline's context, from a file (repeatable)",
      collectPairs,
    )
    .option(
      '--context-values <key=value>',
      "a value of the pipeline's context, as YAML (repeatable)",
      collectPairs,
    )
    .option(
      '-a, --function-annotations <key=value>',
      'set an annotation on every Function (repeatable)',
      collectPairs,
    )
    .addOption(functionOption())
    .addOption(timeoutOption())
    .addOption(schemasOption())
    .addOption(clusterSchemasOption())
    .addOption(kubeconfigOption())
    .addOption(contextOption())
    .option('--strict', 'fail if there is a warning')
    .option('-x, --include-full-xr', "print the composite's metadata and spec too")
    .option('-r, --include-function-results', "print the functions' results")
    .option('-c, --include-context', "print the pipeline's context")
    .action(async (resource, composition, functions, options) => {
      const { render } = await import('@leafward/authoring/render/render');
      const { output, warnings, notes } = await withPackages((packages) =>
        render({ ...options, resource, composition, functions, packages }),
      );
      for (const warning of warnings) console.error(`warning: ${printableLines(warning)}`);
      for (const note of notes) console.error(`note: ${printableLines(note)}`);
      if (options.strict && warnings.length > 0) process.exitCode = 1;
      // Unlike a bare write, this is quiet when the reader has gone, as `head` does.
      console.log(output.slice(0, -1));
    });
}
