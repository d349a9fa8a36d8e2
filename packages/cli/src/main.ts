import { execute } from './execute.ts';
import { createProgram } from './program.ts';

export const main = (argv: readonly string[]): Promise<void> => execute(createProgram(), argv);
