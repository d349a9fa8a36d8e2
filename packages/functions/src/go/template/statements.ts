import { Fault } from '../../fault.ts';
import { toUtf8 } from '../bytes.ts';
import { spend } from './budget.ts';
import type { Expressions } from './expressions.ts';
import { printed } from './print.ts';
import type { Body, Visit } from './run.ts';
import type { Control, Node } from './syntax.ts';
import { Dict, Integer, int, isTruthy, List, typeOf, type Value } from './values.ts';

/** Turns the nodes of a block into one closure. */
export function compileBlock(nodes: readonly Node[], expressions: Expressions): Body {
  const parts = expressions.variables.block(() => nodes.map((node) => compileNode(node, expressions)));
  if (parts.length === 1 && parts[0]) return parts[0];
  return (dot, scope) => {
    for (const part of parts) {
      const jump = part(dot, scope);
      if (jump) return jump;
    }
    return undefined;
  };
}

function compileNode(node: Node, expressions: Expressions): Body {
  switch (node.kind) {
    case 'text': {
      const [text, origin] = [toUtf8(node.text), { at: node.at, isText: true }];
      return (_, { run }) => {
        run.at = origin.at;
        spend(1);
        run.output.write(text, origin);
        return undefined;
      };
    }
    case 'action': {
      const { evaluate, stores } = expressions.pipeline(node.pipeline);
      const origin = { at: node.pipeline.at, isText: false };
      return (dot, scope) => {
        const value = evaluate(dot, scope);
        if (stores.length === 0) scope.run.output.write(printed(value), origin);
        return undefined;
      };
    }
    case 'template': {
      const data = node.pipeline && expressions.pipeline(node.pipeline);
      return (dot, scope) => {
        const value = data?.evaluate(dot, scope);
        scope.run.at = node.at;
        scope.run.template(node.name, value);
        return undefined;
      };
    }
    case 'break':
    case 'continue':
      return () => node.kind;
    case 'range':
      return expressions.variables.block(() => compileRange(node, expressions));
    default:
      return expressions.variables.block(() => compileBranch(node, expressions));
  }
}

function compileBranch(node: Control, expressions: Expressions): Body {
  const { evaluate } = expressions.pipeline(node.pipeline);
  const [body, otherwise] = [compileBlock(node.body, expressions), compileBlock(node.otherwise, expressions)];
  return (dot, scope) => {
    const value = evaluate(dot, scope);
    return isTruthy(value) ? body(node.kind === 'with' ? value : dot, scope) : otherwise(dot, scope);
  };
}

function compileRange(node: Control, expressions: Expressions): Body {
  const { evaluate, stores } = expressions.pipeline(node.pipeline);
  const [storeItem, storeKey] = stores.toReversed();
  const [body, otherwise] = [compileBlock(node.body, expressions), compileBlock(node.otherwise, expressions)];
  const { at } = node.pipeline;
  return (dot, scope) => {
    const { run } = scope;
    const subject = evaluate(dot, scope);
    run.at = at;
    if (subject instanceof Integer && storeKey)
      throw new Fault('a range over a number has only one variable');
    const visit: Visit = { at };
    let isEmpty = true;
    run.trail.push(visit);
    for ([visit.key, visit.item] of turnsOver(subject)) {
      isEmpty = false;
      run.at = at;
      spend(2);
      storeKey?.(visit.key, scope);
      storeItem?.(visit.item, scope);
      if (body(visit.item, scope) === 'break') break;
    }
    run.trail.pop();
    // In Go a `break` in the `else` ends only this range, while a `continue` goes to the one around it.
    return isEmpty && otherwise(dot, scope) === 'continue' ? 'continue' : undefined;
  };
}

function* turnsOver(subject: Value): Generator<readonly [key: Value, item: Value]> {
  if (subject instanceof Dict) {
    yield* subject.ordered();
  } else if (subject instanceof List) {
    for (const [index, item] of subject.items.entries()) yield [int(index), item];
  } else if (subject instanceof Integer) {
    for (let count = 0n; count < subject.value; count++)
      yield [undefined, new Integer(count, subject.type, subject.kind)];
  } else if (subject !== undefined) {
    throw new Fault(`cannot range over a value of type ${typeOf(subject)}`);
  }
}
