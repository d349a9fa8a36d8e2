import { Fault } from '../../fault.ts';
import type { Bytes } from '../bytes.ts';
import { Expressions, type FindFunction } from './expressions.ts';
import type { Delimiters } from './lex.ts';
import type { Output } from './output.ts';
import { parse } from './parse.ts';
import { type Body, type Host, type MissingKey, Run } from './run.ts';
import { compileBlock } from './statements.ts';
import { isStackOverflow, TemplateError } from './syntax.ts';
import type { Value } from './values.ts';

export type TemplateOptions = Readonly<{
  /** Under which the template can call itself. */
  name: Bytes;
  delimiters: Delimiters;
  missingKey: MissingKey;
  findFunction: FindFunction;
}>;

/** Call it within a budget of steps. */
export type Template = (data: Value, host: Host) => Output;

/** Go's text/template, as closures: no JavaScript is generated. It throws `TemplateError`, as does its result. */
export function compileTemplate(source: string, options: TemplateOptions): Template {
  const templates = new Map<Bytes, Body>();
  try {
    for (const [name, nodes] of parse(source, options.delimiters, options.name))
      templates.set(name, compileBlock(nodes, new Expressions(options.findFunction)));
  } catch (error) {
    throw located(error, 0);
  }
  return (data, host) => {
    const run = new Run(templates, options.missingKey, host);
    try {
      run.template(options.name, data);
      return run.output;
    } catch (error) {
      throw located(error, run.at, run.calling);
    }
  };
}

function located(error: unknown, at: number, calling?: string): unknown {
  const fault = isStackOverflow(error) ? new Fault('nested too deeply, or a value contains itself') : error;
  if (!(fault instanceof Fault)) return error;
  const placed = new TemplateError(fault, at);
  if (calling) placed.message = `error calling ${calling}: ${placed.message}`;
  return placed;
}
