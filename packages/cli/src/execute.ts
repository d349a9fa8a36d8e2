import { Command, CommanderError } from '@commander-js/extra-typings';
import { printableLines, UserError } from '@leafward/model';
import manifest from '../../../package.json' with { type: 'json' };

const EXIT_FAILED = 1;
const EXIT_USAGE = 2;

export const emptyProgram = (): Command =>
  new Command('leafward')
    .description("A Kubernetes composition controller that reads Crossplane's YAML and deletes leaves first.")
    .version(manifest.version)
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();

/** Runs the command that the arguments name, and sets the exit code. */
export async function execute(program: Command, argv: readonly string[]): Promise<void> {
  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
    } else if (error instanceof UserError) {
      console.error(`leafward: ${printableLines(error.message)}`);
      process.exitCode = EXIT_FAILED;
    } else {
      throw error;
    }
  }
}
