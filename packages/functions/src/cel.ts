import { isRecord, messageOf } from '@leafward/model';
import { type ASTNode, Environment, type ParseResult } from '@marcbachmann/cel-js';
import { Fault } from './fault.ts';
import { LIMITS } from './limits.ts';
import { compileRegexp } from './regexp.ts';

// The library's `matches` is JavaScript's and not RE2, and its `has` takes no index and knows no messages. Neither can
// be replaced, so an expression is rewritten to call these.
const matches = (text: string, pattern: string) => compileRegexp(pattern)(text) !== undefined;

// The library has no limit on work. So each macro that loops first counts what it is about to loop over, and whatever
// can make a value grow first counts what it is about to copy.
const LOOPS = ['all', 'exists', 'exists_one', 'map', 'filter'];
const COPIES = ['join', 'split', 'hex', 'base64'];
const BYTES_PER_ITEM = 8;
let [turns, copiedBytes] = [0, 0];

function checkLimits(): void {
  if (turns > LIMITS.celTurns) throw new Fault(`it loops over more than ${LIMITS.celTurns} items`);
  if (copiedBytes > LIMITS.celBytes) throw new Fault(`it copies more than ${LIMITS.celBytes / 2 ** 20} MiB`);
}

function counted(items: object): object {
  turns += Array.isArray(items) ? items.length : Object.keys(items).length;
  checkLimits();
  return items;
}

const lengthOf = (value: unknown) =>
  typeof value === 'string' || value instanceof Uint8Array ? value.length : 0;

function copied(value: unknown): unknown {
  checkLimits();
  copiedBytes += Array.isArray(value)
    ? value.reduce((bytes, item) => bytes + BYTES_PER_ITEM + lengthOf(item), 0)
    : lengthOf(value);
  checkLimits();
  return value;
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
  .registerFunction('copied(A): A', copied)
  .registerFunction('hasKey(dyn, string): bool', (map, key) => isRecord(map) && Object.hasOwn(map, key))
  // A field of a message counts as set unless it is empty or zero.
  .registerFunction('hasField(dyn, string): bool', (message, field) =>
    field === 'ready' ? message.ready !== 0n : Object.keys(message[field]).length > 0,
  );

/** Such as `observed.resources.*`, or empty if the node is no path from a variable. */
function pathOf(node: ASTNode): string {
  if (node.op === 'id') return node.args;
  if (node.op !== '.' && node.op !== '[]') return '';
  const parent = pathOf(node.args[0]);
  return `${parent}.${node.op === '[]' || parent.endsWith('.resources') ? '*' : node.args[1]}`;
}

const MESSAGE_FIELD =
  /^(?:observed|desired)\.(?:resources|(?:composite|resources\.\*)\.(?:ready|connection_details))$/;

const listed = (nodes: readonly ASTNode[]) => nodes.map(rewritten).join(', ');
const renamed = (name: string) => (name === 'matches' ? 'matchesRe2' : name);

function rewritten(node: ASTNode): string {
  switch (node.op) {
    case 'value':
    case 'id':
      return node.input.slice(node.range.start, node.range.end);
    case 'list':
      return `[${listed(node.args)}]`;
    case 'map':
      return `{${node.args.map((entry) => entry.map(rewritten).join(': ')).join(', ')}}`;
    case '.':
    case '.?':
      return `${rewritten(node.args[0])}${node.op}${node.args[1]}`;
    case '[]':
    case '[?]':
      return `${rewritten(node.args[0])}${node.op.slice(0, -1)}${rewritten(node.args[1])}]`;
    case '!_':
    case '-_':
      return `(${node.op[0]}${rewritten(node.args)})`;
    case '?:':
      return `(${rewritten(node.args[0])} ? ${rewritten(node.args[1])} : ${rewritten(node.args[2])})`;
    case '+':
      return `(copied(${rewritten(node.args[0])}) + copied(${rewritten(node.args[1])}))`;
    case 'call': {
      const [name, args] = node.args;
      const [field] = args;
      if (name !== 'has' || field?.op !== '.') return `${renamed(name)}(${listed(args)})`;
      const test = MESSAGE_FIELD.test(pathOf(field)) ? 'hasField' : 'hasKey';
      return `${test}(${rewritten(field.args[0])}, "${field.args[1]}")`;
    }
    case 'rcall': {
      const [name, receiver, args] = node.args;
      const subject = COPIES.includes(name) ? `copied(${rewritten(receiver)})` : rewritten(receiver);
      return `${subject}${LOOPS.includes(name) ? '.counted()' : ''}.${renamed(name)}(${listed(args)})`;
    }
    default:
      return `(${node.args.map(rewritten).join(` ${node.op} `)})`;
  }
}

/** A CEL expression that must give true or false. */
export function compileCel(expression: string): (variables: Record<string, unknown>) => boolean {
  let evaluate: ParseResult;
  try {
    evaluate = ENVIRONMENT.parse(rewritten(ENVIRONMENT.parse(expression).ast));
    const { error } = evaluate.check();
    if (error) throw error;
  } catch (error) {
    throw new Fault(`invalid CEL: ${firstLine(error)}`);
  }
  return (variables) => {
    let result: unknown;
    [turns, copiedBytes] = [0, 0];
    try {
      result = evaluate(variables);
      // A macro or `||` may have passed over the fault.
      checkLimits();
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
