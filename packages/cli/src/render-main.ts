import { addRender } from './commands/render.ts';
import { emptyProgram, execute } from './execute.ts';

const program = emptyProgram();
addRender(program);
await execute(program);
