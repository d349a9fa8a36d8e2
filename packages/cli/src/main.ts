import { CommanderError } from '@commander-js/extra-typings';
import { UserError } from '@leafward/core/objects';
import { createProgram } from './program.ts';

const EXIT_FAILED = 1;
const EXIT_USAGE = 2;

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  } else if (error instanceof UserError) {
    console.error(`leafward: ${error.message}`);
    process.exitCode = EXIT_FAILED;
  } else {
    throw error;
  }
}
