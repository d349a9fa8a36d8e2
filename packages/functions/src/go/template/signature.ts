import { Fault } from '../../fault.ts';
import type { Bytes } from '../bytes.ts';
import type { Run } from './run.ts';
import type { NumberLiteral } from './syntax.ts';
import { ANY_TYPE, Dict, Integer, int, List, nilDict, nilList, typeOf, type Value } from './values.ts';

/** Go checks each argument against its parameter's type, and converts nothing but literals. */
export type Parameter<T> = Readonly<{
  take(value: Value): T;
  /** A number that is written in the template takes the parameter's type, if it fits. */
  literal?(number: NumberLiteral): Value;
}>;

type Parameters = readonly Parameter<unknown>[];
type Taken<P extends Parameters> = { [Index in keyof P]: ReturnType<P[Index]['take']> };

/** A function or a method that a template can call. */
export type Func = Readonly<{
  parameters: Parameters;
  /** Takes any further arguments. */
  rest?: Parameter<unknown>;
  call(args: unknown[], run: Run): Value;
}>;

export type Library = Readonly<Record<string, Func>>;

export function fn<const P extends Parameters>(
  parameters: P,
  body: (...args: [...Taken<P>, Run]) => Value,
): Func {
  return { parameters, call: (args, run) => body(...(args as Taken<P>), run) };
}

export function variadic<const P extends Parameters, Rest>(
  parameters: P,
  rest: Parameter<Rest>,
  body: (...args: [...Taken<P>, Rest[], Run]) => Value,
): Func {
  const { length } = parameters;
  const call: Func['call'] = (args, run) =>
    body(...(args.slice(0, length) as Taken<P>), args.slice(length) as Rest[], run);
  return { parameters, rest, call };
}

/** `pick` gives undefined for a value of another type. */
export function parameter<T>(type: string, pick: (value: Value) => T | undefined): Parameter<T> {
  return {
    take(value) {
      const taken = pick(value);
      if (taken !== undefined) return taken;
      if (value === undefined) throw new Fault(`expected ${type}, but there is no value`);
      throw new Fault(
        `wrong type for value: expected ${type}, got ${value === null ? 'nil' : typeOf(value)}`,
      );
    },
  };
}

export function integerParameter(type: string): Parameter<bigint> {
  return {
    ...parameter(type, (value) =>
      value instanceof Integer && value.type === type ? value.value : undefined,
    ),
    literal: ({ integer, value }) => (integer === undefined ? value : new Integer(integer, type)),
  };
}

export const ANY: Parameter<Value> = { take: (value) => value ?? null };
export const STRING = parameter<Bytes>('string', (value) => (typeof value === 'string' ? value : undefined));
export const BOOL = parameter('bool', (value) => (typeof value === 'boolean' ? value : undefined));
export const BIG_INT = integerParameter('int');

/** An `int` that counts or indexes, where 53 bits are plenty. */
export const INT: Parameter<number> = {
  take: (value) => Number(BIG_INT.take(value)),
  literal: ({ integer, value }) => (integer === undefined ? value : int(integer)),
};

export const FLOAT: Parameter<number> = {
  ...parameter('float64', (value) => (typeof value === 'number' ? value : undefined)),
  literal: ({ value }) => (value instanceof Integer ? Number(value.value) : value),
};

export const isPlainDict = (value: Value): value is Dict =>
  value instanceof Dict && value.itemType === ANY_TYPE;

export const DICT = parameter(`map[string]${ANY_TYPE}`, (value) => {
  if (value === undefined) return nilDict();
  return isPlainDict(value) ? value : undefined;
});

export const PLAIN_LIST = parameter(`[]${ANY_TYPE}`, (value) => {
  if (value === undefined) return nilList();
  return value instanceof List && value.itemType === ANY_TYPE ? value : undefined;
});

/** Sprig takes a list of any type of item. */
export const LIST = parameter('a list', (value) => (value instanceof List ? value : undefined));

/** Adds `mustFirst` for `first`, and so on. In a template both fail alike. */
export const withMustForms = (library: Library): Library => ({
  ...library,
  ...Object.fromEntries(
    Object.entries(library).map(([name, func]) => [
      `must${name.replace(/./, (it) => it.toUpperCase())}`,
      func,
    ]),
  ),
});
