import { type CommandUnknownOpts, Option } from '@commander-js/extra-typings';
import { printableLines } from '@leafward/model';

const collectList = (text: string, earlier: string[] = []) => [...earlier, ...text.split(',')];
const packaging = () => import('@leafward/authoring/packaging/build');

export function addXpkg(program: CommandUnknownOpts): void {
  const xpkg = program.command('xpkg').description('build and push packages');
  xpkg
    .command('build')
    .description('make an .xpkg file of a folder that has a crossplane.yaml, and print its path')
    .option('-f, --package-root <dir>', 'the folder', '.')
    .option('-o, --package-file <file>', 'where to write it (default: NAME-HASH.xpkg in the folder)')
    .option(
      '-e, --examples-root <dir>',
      'examples, which are not installed (default: examples in the folder)',
    )
    .option('--ignore <globs>', 'paths in the folder to leave out, separated by commas', collectList)
    .option('--embed-runtime-image <image>', "a provider's or function's image, in a registry")
    .addOption(
      new Option(
        '--embed-runtime-image-tarball <path>',
        'the same, from docker save or an OCI layout',
      ).conflicts('embedRuntimeImage'),
    )
    .action(async (options) => {
      const { file, warnings } = await (await packaging()).buildPackage(options);
      for (const warning of warnings) console.error(`warning: ${printableLines(warning)}`);
      console.log(file);
    });
  xpkg
    .command('push')
    .description('push a package to a registry, with the login of docker login, and print its digest')
    .argument('<package>', 'HOST/REPOSITORY:TAG')
    .option(
      '-f, --package-files <files>',
      'one for each platform (default: the only .xpkg here)',
      collectList,
    )
    .action(async (name, { packageFiles }) =>
      console.log(await (await packaging()).pushPackage(name, packageFiles)),
    );
}
