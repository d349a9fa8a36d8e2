import { isRecord, messageOf } from '@leafward/model';
import { type ASTNode, Environment, type ParseResult } from '@marcbachmann/cel-js';
import { Fault } from './fault.ts';
import { LIMITS } from './limits.ts';
import { compileRegexp } from './regexp.ts';

// The library's `matches` is JavaScript's and not RE2, and its `has` takes no index and knows no messages. Neither can
// be replaced, so an expression is rewritten to call these.
const matches = (text: string, pattern: string) => compileRegexp(pattern)(text) !== undefined;

// The library has no limit on work. So each macro that loops first counts what it is about to loop over.
const LOOPS = ['all', 'exists', 'exists_one', 'map', 'filter'];
let turns = 0;

function checkTurns(): void {
  if (turns > LIMITS.celTurns) throw new Fault(`it loops over more than ${LIMITS.celTurns} items`);
}

function counted(items: object): object {
  checkTurns();
  turns += Array.isArray(items) ? items.length : Object.keys(items).length;
  return items;
}

const ENVIRONMENT = new Environment({ homogeneousAggregateLiterals: false })
  .registerVariable('observed', 'dyn')
  .registerVariable('desired', 'dyn')
  .registerVariable('context', 'dyn')
  .registerVariable('object', 'dyn')
  .registerFunction('string.matchesRe2(string): bool', matches)
  .registerFunction('matchesRe2(string, string): bool', matches)
  .registerFunction('list.counted(): list', counted)
  .registerFunction('map.counted(): map', counted)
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
  if (value.op === 'rcall' && LOOPS.includes(name)) return renamed(`counted().${name}`);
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
    turns = 0;
    try {
      result = evaluate(variables);
      // A macro or `||` may have passed over the fault.
      checkTurns();
    } catch (error) {
      throw new Fault(`cannot be evaluated: ${withoutValues(firstLine(error), expression)}`);
    }
    if (typeof result !== 'boolean') throw new Fault('gives neither true nor false');
    return result;
  };
}

const firstLine = (error: unknown) => messageOf(error).split('\n')[0] ?? '';

/** After its colon, a message may quote a value, which could be a secret. Types and the expression's own words stay. */
function withoutValues(message: string, expression: string): string {
  const [summary = '', ...rest] = message.split(': ');
  return summary === 'no such overload' || expression.includes(rest.join(': ')) ? message : summary;
}
