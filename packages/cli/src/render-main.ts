import { render } from '@leafward/authoring/render/render';
import { addRender } from './commands/render.ts';
import { emptyProgram, execute } from './execute.ts';

export function main(argv: readonly string[]): Promise<void> {
  const program = emptyProgram();
  // Imported directly, so that the bundler can leave out what it does not use.
  addRender(program, async () => ({ render }));
  return execute(program, argv);
}
