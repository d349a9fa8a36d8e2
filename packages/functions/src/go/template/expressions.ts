import { Fault } from '../../fault.ts';
import { toUtf8 } from '../bytes.ts';
import { Unsupported } from '../unsupported.ts';
import { spend } from './budget.ts';
import { type Argument, bindCall, type Evaluate, failing, fieldOf } from './calls.ts';
import type { Scope } from './run.ts';
import type { Func } from './signature.ts';
import { type Command, type Operand, type Pipeline, TemplateError } from './syntax.ts';
import { isTruthy, Typed, type Value } from './values.ts';
import { Variables } from './variables.ts';

/** Throws a `Fault` for a name that a template may not use. */
export type FindFunction = (name: string) => Func;

export type Store = (value: Value, scope: Scope) => void;

const PIPED: Argument = { evaluate: (_dot, _scope, piped) => piped };

/** Turns the pipelines of one template into closures. A variable becomes an index into `Scope.variables`. */
export class Expressions {
  readonly variables = new Variables();
  #mayBeSkipped = false;

  constructor(private readonly findFunction: FindFunction) {}

  /** `stores` set the pipeline's variables, which `evaluate` does too. */
  pipeline({
    at,
    commands,
    variables,
    assigns,
  }: Pipeline): Readonly<{ evaluate: Evaluate; stores: Store[] }> {
    const stages = commands.map((command, index) => this.#command(command, index > 0));
    if (!assigns && variables.length > 0 && this.#mayBeSkipped)
      throw new TemplateError(new Unsupported('declaring a variable in an argument that may be skipped'), at);
    const stores = variables.map((name): Store => {
      const slot = assigns ? this.variables.slotOf(name) : this.variables.declare(name);
      if (slot === undefined) return failing(at, `undefined variable "${name}"`);
      return (value, scope) => {
        scope.variables[slot] = value;
      };
    });
    const evaluate: Evaluate = (dot, scope) => {
      scope.run.at = at;
      spend(stages.length);
      let value: Value;
      // A nil that comes out of a command is from then on no value at all.
      for (const stage of stages) value = stage(dot, scope, value) ?? undefined;
      for (const store of stores) store(value, scope);
      return value;
    };
    return { evaluate, stores };
  }

  #command([head, ...operands]: Command, isPiped: boolean): Evaluate {
    if (head.kind === 'nil') return failing(head.at, 'nil is not a command');
    const receiver = head.kind === 'field' ? this.#operand(head.of) : undefined;
    const isLogic = head.kind === 'function' && (head.name === 'and' || head.name === 'or');
    const outer = this.#mayBeSkipped;
    const args = operands.map((operand, index): Argument => {
      this.#mayBeSkipped = outer || head.kind !== 'function' || (isLogic && index > 0);
      return { evaluate: this.#operand(operand), literal: operand.kind === 'number' ? operand : undefined };
    });
    this.#mayBeSkipped = outer;
    if (isPiped) args.push(PIPED);

    if (head.kind === 'function') return this.#call(head.name, head.at, args);
    if (head.kind === 'field' && receiver) return member(receiver, head.name, head.at, args);
    const value = this.#operand(head);
    return args.length === 0 ? value : failing(head.at, 'only a function can be given arguments');
  }

  #call(name: string, at: number, args: readonly Argument[]): Evaluate {
    if (name === 'and' || name === 'or') return shortCircuit(name, at, args);
    try {
      return bindCall(name, at, this.findFunction(name), args);
    } catch (error) {
      throw error instanceof Fault ? new TemplateError(error, at) : error;
    }
  }

  #operand(operand: Operand): Evaluate {
    switch (operand.kind) {
      case 'dot':
        return (dot) => dot;
      case 'nil':
        return () => undefined;
      case 'number':
      case 'constant':
        return () => operand.value;
      case 'variable': {
        const slot = this.variables.slotOf(operand.name);
        if (slot === undefined) return failing(operand.at, `undefined variable "${operand.name}"`);
        return (_, scope) => scope.variables[slot];
      }
      case 'function':
        return this.#call(operand.name, operand.at, []);
      case 'parentheses':
        return this.pipeline(operand.pipeline).evaluate;
      case 'field':
        return member(this.#operand(operand.of), operand.name, operand.at, []);
    }
  }
}

/** `and` and `or` give the first argument that decides, and leave the rest unevaluated. */
function shortCircuit(name: 'and' | 'or', at: number, args: readonly Argument[]): Evaluate {
  if (args.length === 0) return failing(at, `${name} needs at least one argument`);
  return (dot, scope, piped) => {
    let value: Value;
    for (const { evaluate } of args) {
      spend(1);
      value = evaluate(dot, scope, piped);
      if (isTruthy(value) === (name === 'or')) break;
    }
    return value;
  };
}

/** A key of a map, a field of a struct, or the call of a method. */
function member(of: Evaluate, name: string, at: number, args: readonly Argument[]): Evaluate {
  const key = toUtf8(name);
  return (dot, scope, piped) => {
    const receiver = of(dot, scope);
    const method = receiver instanceof Typed ? receiver.method(name) : undefined;
    if (method) return bindCall(name, at, method, args)(dot, scope, piped);
    scope.run.at = at;
    spend(0.5);
    const value = fieldOf(receiver, name, key, scope.run);
    if (args.length > 0 && receiver !== undefined) throw new Fault(`${name} is no method, but has arguments`);
    return value;
  };
}
