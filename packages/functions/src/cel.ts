import { isRecord, messageOf } from '@leafward/model';
import { type ASTNode, Environment, type ParseResult } from '@marcbachmann/cel-js';
import { Fault } from './fault.ts';
import { compileRegexp } from './regexp.ts';

// The library's `matches` is JavaScript's and not RE2, and its `has` takes no index and knows no messages. Neither can
// be replaced, so an expression is rewritten to call these.
const matches = (text: string, pattern: string) => compileRegexp(pattern)(text) !== undefined;

const ENVIRONMENT = new Environment({ homogeneousAggregateLiterals: false })
  .registerVariable('observed', 'dyn')
  .registerVariable('desired', 'dyn')
  .registerVariable('context', 'dyn')
  .registerVariable('object', 'dyn')
  .registerFunction('string.matchesRe2(string): bool', matches)
  .registerFunction('matchesRe2(string, string): bool', matches)
  .registerFunction('hasKey(dyn, string): bool', (map, key) => isRecord(map) && Object.hasOwn(map, key))
  // A field of a message counts as set unless it is empty or zero.
  .registerFunction('hasField(dyn, string): bool', (message, field) =>
    field === 'ready' ? message.ready !== 0n : Object.keys(message[field]).length > 0,
  );

type Edit = Readonly<{ start: number; end: number; text: string }>;

const isNode = (value: unknown): value is ASTNode =>
  typeof value === 'object' && value !== null && 'op' in value;

/** Such as `observed.resources.*`, or empty if the node is no path from a variable. */
function pathOf(node: ASTNode): string {
  if (node.op === 'id') return node.args;
  if (node.op !== '.' && node.op !== '[]') return '';
  const parent = pathOf(node.args[0]);
  return `${parent}.${node.op === '[]' || parent.endsWith('.resources') ? '*' : node.args[1]}`;
}

const MESSAGE_FIELD =
  /^(?:observed|desired)\.(?:resources|(?:composite|resources\.\*)\.(?:ready|connection_details))$/;

function editsOf(value: unknown): Edit[] {
  if (Array.isArray(value)) return value.flatMap(editsOf);
  if (!isNode(value)) return [];
  const edits = editsOf(value.args);
  if (value.op !== 'call' && value.op !== 'rcall') return edits;
  const [name] = value.args;
  const start = value.input.indexOf(name, value.op === 'rcall' ? value.args[1].range.end : value.range.start);
  const renamed = (text: string) => [...edits, { start, end: start + name.length, text }];
  if (name === 'matches') return renamed('matchesRe2');
  const [field] = value.op === 'call' && name === 'has' ? value.args[1] : [];
  if (field?.op !== '.') return edits;
  const { end } = field.range;
  return [
    ...renamed(MESSAGE_FIELD.test(pathOf(field)) ? 'hasField' : 'hasKey'),
    { start: value.input.lastIndexOf('.', end - 1), end, text: `, "${field.args[1]}"` },
  ];
}

const rewritten = (expression: string) =>
  editsOf(ENVIRONMENT.parse(expression).ast)
    .sort((a, b) => b.start - a.start)
    .reduce((source, { start, end, text }) => source.slice(0, start) + text + source.slice(end), expression);

/** A CEL expression that must give true or false. */
export function compileCel(expression: string): (variables: Record<string, unknown>) => boolean {
  let evaluate: ParseResult;
  try {
    evaluate = ENVIRONMENT.parse(rewritten(expression));
    const { error } = evaluate.check();
    if (error) throw error;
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
