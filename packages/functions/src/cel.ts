import { messageOf } from '@leafward/model';
import { parse } from '@marcbachmann/cel-js';
import { Fault } from './fault.ts';

export type CompileCel = typeof compileCel;

/** A CEL expression that must give true or false. */
export function compileCel(expression: string): (variables: Record<string, unknown>) => boolean {
  let evaluate: ReturnType<typeof parse>;
  try {
    evaluate = parse(expression);
  } catch (error) {
    throw new Fault(`invalid CEL: ${firstLine(error)}`);
  }
  return (variables) => {
    let result: unknown;
    try {
      result = evaluate(variables);
    } catch (error) {
      throw new Fault(`cannot be evaluated: ${firstLine(error)}`);
    }
    if (typeof result !== 'boolean') throw new Fault('gives neither true nor false');
    return result;
  };
}

const firstLine = (error: unknown) => messageOf(error).split('\n')[0];
