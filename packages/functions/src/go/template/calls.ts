import { Fault } from '../../fault.ts';
import type { Bytes } from '../bytes.ts';
import { Unsupported } from '../unsupported.ts';
import { allocate, spend, spendOnBytes } from './budget.ts';
import type { Run, Scope } from './run.ts';
import type { Func } from './signature.ts';
import type { NumberLiteral } from './syntax.ts';
import { Dict, Struct, Typed, typeOf, type Value, zeroItemOf } from './values.ts';

/** `piped` is the result of the command before, for the one that `|` hands it to. */
export type Evaluate = (dot: Value, scope: Scope, piped?: Value) => Value;

export type Argument = Readonly<{ evaluate: Evaluate; literal?: NumberLiteral }>;

const STEPS_PER_CALL = 2;

/** A wrong number of arguments is a fault only once the call is reached. */
export function bindCall(name: string, at: number, func: Func, args: readonly Argument[]): Evaluate {
  const { parameters, rest } = func;
  if (rest ? args.length < parameters.length : args.length !== parameters.length) {
    const wanted = `${rest ? 'at least ' : ''}${parameters.length}`;
    return failing(at, `wrong number of arguments for ${name}: it takes ${wanted}, and got ${args.length}`);
  }
  const bound = args.flatMap(({ evaluate, literal }, index) => {
    const parameter = parameters[index] ?? rest;
    const converted = literal && parameter?.literal?.(literal);
    return parameter ? [{ parameter, evaluate: converted === undefined ? evaluate : () => converted }] : [];
  });
  return (dot, scope, piped) => {
    const { run } = scope;
    const taken = [];
    for (const { parameter, evaluate } of bound) {
      const value = evaluate(dot, scope, piped);
      run.at = at;
      run.calling = name;
      if (typeof value === 'string') spendOnBytes(value.length);
      taken.push(parameter.take(value));
      run.calling = undefined;
    }
    run.at = at;
    run.calling = name;
    spend(STEPS_PER_CALL + taken.length);
    const result = func.call(taken, run);
    if (typeof result === 'string') allocate(result.length);
    run.calling = undefined;
    return result;
  };
}

export const failing =
  (at: number, reason: string): Evaluate =>
  (_, { run }) => {
    run.at = at;
    throw new Fault(reason);
  };

/** `.name` of a map, of a struct, or of nothing. */
export function fieldOf(receiver: Value, name: string, key: Bytes, { missingKey }: Run): Value {
  if (receiver instanceof Dict) {
    const item = receiver.entries.get(key);
    if (item !== undefined || missingKey === 'invalid') return item;
    if (missingKey === 'zero') return zeroItemOf(receiver);
    throw new Fault(`map has no entry for key "${name}"`);
  }
  if (receiver === undefined && missingKey !== 'error') return undefined;
  if (receiver === undefined || receiver === null) throw new Fault(`cannot read field ${name} of nil`);
  if (receiver instanceof Struct && receiver.fields.has(key)) return receiver.fields.get(key);
  // Go's own types have many more methods than templates have a use for.
  if (receiver instanceof Typed && receiver.text() !== undefined && /^[A-Z]/.test(name))
    throw new Unsupported(`a method ${name} of ${receiver.type}`);
  throw new Fault(`cannot read field ${name} of a value of type ${typeOf(receiver)}`);
}
