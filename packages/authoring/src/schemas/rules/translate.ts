// The CEL library lacks some of the language that Kubernetes speaks, and knows nothing of schemas. So a rule is
// translated into the part that it has, and checked against its schema on the way.
import { compileRegexp } from '@leafward/functions/regexp';
import { digRecord, type JsonObject, UserError } from '@leafward/model';
import { didYouMean } from '@leafward/model/api';
import type { ASTNode } from '@marcbachmann/cel-js';
import { fieldsOf, scalarTypeOf } from './values.ts';

/** The variables in reach, each with its schema if that is known. */
export type Scope = ReadonlyMap<string, JsonObject | undefined>;
type Translated = Readonly<{ code: string; schema?: JsonObject }>;

/** `sets.contains(…)` is one function, and no method of `sets`. */
const NAMESPACES = ['format', 'ip', 'lists', 'sets', 'strings', 'optional'];
const RENAMED = new Map([
  ['matches', 'matchesRe2'],
  ['existsOne', 'exists_one'],
]);
const QUANTIFIERS = ['all', 'exists', 'exists_one'];
const TRANSFORMS = ['transformList', 'transformMap', 'transformMapEntry'];

export const translate = (node: ASTNode, scope: Scope): string => translateNode(node, scope).code;

/** A conversion that changes nothing tells the library's type checker what a scalar is. */
function typed(code: string, schema: JsonObject | undefined): Translated {
  const type = schema && !schema.nullable && scalarTypeOf(schema);
  return { code: type ? `${type}(${code})` : code, schema };
}

function schemaOfField(schema: JsonObject | undefined, field: string): JsonObject | undefined {
  if (schema?.type === 'array' || (schema && scalarTypeOf(schema)))
    throw new UserError(`the field ${field} is looked for in a value of type ${schema.type}`);
  if (schema?.type !== 'object' || schema.additionalProperties)
    return digRecord(schema, 'additionalProperties');
  const fields = fieldsOf(schema);
  const found = fields.get(field);
  if (!found) throw new UserError(`the schema has no field ${field}${didYouMean(field, [...fields.keys()])}`);
  return found.schema;
}

const schemaOfItem = (schema: JsonObject | undefined) =>
  digRecord(schema, 'items') ?? digRecord(schema, 'additionalProperties');

const isUnordered = ({ schema }: Translated) =>
  ['set', 'map'].includes(String(schema?.['x-kubernetes-list-type']));

function translateNode(node: ASTNode, scope: Scope): Translated {
  const code = (inner: ASTNode) => translate(inner, scope);
  switch (node.op) {
    case 'value':
      return { code: node.input.slice(node.start, node.end) };
    case 'id':
      return typed(node.args, scope.get(node.args));
    case '.':
    case '.?': {
      const [owner, field] = [translateNode(node.args[0], scope), node.args[1]];
      const schema = schemaOfField(owner.schema, field);
      const select = `${owner.code}${node.op}${field}`;
      return isOptional(node) ? { code: select, schema } : typed(select, schema);
    }
    case '[]':
    case '[?]': {
      const owner = translateNode(node.args[0], scope);
      const select = `${owner.code}${node.op.slice(0, -1)}${code(node.args[1])}]`;
      const schema = schemaOfItem(owner.schema);
      return isOptional(node) ? { code: select, schema } : typed(select, schema);
    }
    case 'list':
      return { code: `[${node.args.map(code).join(', ')}]` };
    case 'map':
      return { code: `{${node.args.map((entry) => entry.map(code).join(': ')).join(', ')}}` };
    case '?:':
      return { code: `(${code(node.args[0])} ? ${code(node.args[1])} : ${code(node.args[2])})` };
    case '!_':
    case '-_':
      return { code: `(${node.op[0]}${code(node.args)})` };
    case 'call':
      return translateCall(...node.args, scope);
    case 'rcall':
      return translateMethod(...node.args, scope);
    default: {
      const [left, right] = [translateNode(node.args[0], scope), translateNode(node.args[1], scope)];
      // Kubernetes lets anything but a plain value be compared with null.
      if (right.code === 'null' && !/^(int|double|bool|string|bytes)\(/.test(left.code))
        return { code: `(dyn(${left.code}) ${node.op} null)` };
      if (!isUnordered(left) || !['==', '!='].includes(node.op))
        return { code: `(${left.code} ${node.op} ${right.code})` };
      return { code: `(sets_equivalent(${left.code}, ${right.code}) ${node.op} true)` };
    }
  }
}

/** Behind a `.?`, every further selection is optional too. */
function isOptional(node: ASTNode): boolean {
  if (node.op === '.' || node.op === '[]') return isOptional(node.args[0]);
  return node.op === '.?' || node.op === '[?]' || node.op === 'rcall';
}

function translateCall(name: string, args: readonly ASTNode[], scope: Scope): Translated {
  const [first, ...rest] = args;
  if (name === 'matches' && first) return translateMethod(name, first, rest, scope);
  if (name !== 'has' || first?.op !== '.' || rest.length > 0)
    return { code: `${name}(${args.map((arg) => translate(arg, scope)).join(', ')})` };
  const [owner, field] = [translateNode(first.args[0], scope), first.args[1]];
  schemaOfField(owner.schema, field);
  return { code: `hasField(${owner.code}, "${field}")` };
}

function translateMethod(
  given: string,
  receiver: ASTNode,
  args: readonly ASTNode[],
  scope: Scope,
): Translated {
  const name = RENAMED.get(given) ?? given;
  if (receiver.op === 'id' && NAMESPACES.includes(receiver.args) && !scope.has(receiver.args))
    return translateCall(`${receiver.args}_${name}`, args, scope);
  const [pattern] = args;
  if (['matches', 'find', 'findAll'].includes(given) && pattern?.op === 'value')
    compileRegexp(String(pattern.args));
  const owner = translateNode(receiver, scope);
  const macro = translateMacro(name, owner, args, scope);
  return macro ?? { code: `${owner.code}.${name}(${args.map((arg) => translate(arg, scope)).join(', ')})` };
}

/** The methods whose first arguments name variables. */
function translateMacro(
  name: string,
  owner: Translated,
  args: readonly ASTNode[],
  scope: Scope,
): Translated | undefined {
  const [first, second] = args.map((arg) => (arg.op === 'id' ? arg.args : undefined));
  if (!first || args.length < 2) return undefined;
  const range = `counted(${owner.code})`;

  if (second && args.length > 2 && [...QUANTIFIERS, ...TRANSFORMS].includes(name)) {
    const inner = new Map(scope).set(first, undefined).set(second, schemaOfItem(owner.schema));
    const bodies = args.slice(2).map((arg) => translate(arg, inner));
    const last = bodies.pop();
    const pair = `${first}_${second}_pair`;
    const steps = [...bodies, name === 'transformMap' ? `{${first}: ${last}}` : last].map(
      (body) => `cel.bind(${first}, ${pair}[0], cel.bind(${second}, ${pair}[1], ${body}))`,
    );
    const loop = `entries(${range}).${QUANTIFIERS.includes(name) ? name : 'map'}(${pair}, ${steps.join(', ')})`;
    return { code: name.startsWith('transformMap') ? `joinMaps(${loop})` : loop };
  }

  const bodyWith = (schema: JsonObject | undefined) =>
    args
      .slice(1)
      .map((arg) => translate(arg, new Map(scope).set(first, schema)))
      .join(', ');
  if (name === 'optMap' || name === 'optFlatMap') {
    const bound = `cel.bind(${first}, ${owner.code}.value(), ${bodyWith(owner.schema)})`;
    return {
      code: `(${owner.code}.hasValue() ? ${name === 'optMap' ? `optional_of(${bound})` : bound} : optional_none())`,
    };
  }
  if (![...QUANTIFIERS, 'map', 'filter', 'sortBy'].includes(name)) return undefined;
  const body = `${first}, ${bodyWith(digRecord(owner.schema, 'items'))}`;
  if (name === 'sortBy') return { code: `sortByKeys(${range}, ${range}.map(${body}))`, schema: owner.schema };
  const items = name === 'filter' && digRecord(owner.schema, 'items');
  return { code: `${range}.${name}(${body})`, schema: items ? { type: 'array', items } : undefined };
}
