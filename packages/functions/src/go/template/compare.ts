import { Fault } from '../../fault.ts';
import { Unsupported } from '../unsupported.ts';
import { Dict, Integer, isAbsent, kindOf, List, NamedString, typeOf, type Value } from './values.ts';

type Basic = boolean | number | bigint | string;

/** Integers of any type compare with each other, and so do strings, but an integer does not with a float. */
function basic(value: Value): Basic | undefined {
  if (value instanceof Integer || value instanceof NamedString) return value.value;
  return typeof value === 'object' ? undefined : value;
}

const isCollection = (value: Value) => value instanceof List || value instanceof Dict;
const isNil = (value: Value) => isAbsent(value) || (isCollection(value) && value.isNil);

const incompatible = (a: Value, b: Value) => new Fault(`cannot compare ${typeOf(a)} with ${typeOf(b)}`);

export function isEqual(a: Value, b: Value): boolean {
  if (isAbsent(a) || isAbsent(b)) return isNil(a) && isNil(b);
  const [left, right] = [basic(a), basic(b)];
  if (typeof left !== typeof right) throw incompatible(a, b);
  if (left !== undefined) return left === right;
  if (!isCollection(a) && !isCollection(b))
    throw new Unsupported(`comparing values of type ${typeOf(a)} with eq`);
  if (kindOf(a) !== kindOf(b) || !(isNil(a) || isNil(b))) throw incompatible(a, b);
  return isNil(a) && isNil(b);
}

export function isLess(a: Value, b: Value): boolean {
  const [left, right] = [basic(a), basic(b)];
  if (left === undefined || right === undefined || typeof left === 'boolean' || typeof left !== typeof right)
    throw incompatible(a, b);
  return left < right;
}

export const isLessOrEqual = (a: Value, b: Value): boolean => isLess(a, b) || isEqual(a, b);
