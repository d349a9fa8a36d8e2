import { Fault } from '../../fault.ts';
import { toText } from '../bytes.ts';
import { ANY, BOOL, fn, type Library, STRING, variadic } from '../template/signature.ts';
import { deepEqual, isTruthy, kindOf, typeOf } from '../template/values.ts';

/** It becomes a condition's message. */
const MAX_MESSAGE = 2000;

export const LOGIC: Library = {
  default: variadic([ANY], ANY, (fallback, [value]) => (isTruthy(value) ? value : fallback)),
  empty: fn([ANY], (value) => !isTruthy(value)),
  coalesce: variadic([], ANY, (values) => values.find(isTruthy) ?? null),
  all: variadic([], ANY, (values) => values.every(isTruthy)),
  any: variadic([], ANY, (values) => values.some(isTruthy)),
  ternary: fn([ANY, ANY, BOOL], (yes, no, condition) => (condition ? yes : no)),
  fail: fn([STRING], (message) => {
    throw new Fault(toText(message.slice(0, MAX_MESSAGE)));
  }),

  deepEqual: fn([ANY, ANY], deepEqual),
  typeOf: fn([ANY], typeOf),
  typeIs: fn([STRING, ANY], (type, value) => typeOf(value) === type),
  typeIsLike: fn([STRING, ANY], (type, value) => [type, `*${type}`].includes(typeOf(value))),
  kindOf: fn([ANY], kindOf),
  kindIs: fn([STRING, ANY], (kind, value) => kindOf(value) === kind),
};
