import Big from 'big.js';
import { Fault } from '../../fault.ts';
import { clampToInt64, fitsInt64, parseInteger } from '../strconv.ts';
import { spend } from '../template/budget.ts';
import { show } from '../template/print.ts';
import { ANY, BIG_INT, FLOAT, fn, INT, type Library, STRING, variadic } from '../template/signature.ts';
import { type Integer, int, int64, List } from '../template/values.ts';
import { AS_FLOAT64, AS_INT64 } from './convert.ts';

/** The functions that end in `f` work in decimal, so 0.1 + 0.2 is 0.3. A quotient has 16 places. */
const Decimal = Big();
Decimal.DP = 16;

function divisor(value: bigint): bigint {
  if (value === 0n) throw new Fault('division by zero');
  return value;
}

function inDecimal(
  operation: 'plus' | 'minus' | 'times' | 'div',
  first: number,
  others: readonly number[],
): number {
  if (![first, ...others].every(Number.isFinite)) throw new Fault('a number is not finite');
  if (operation === 'div' && others.includes(0)) throw new Fault('division by zero');
  const result = others.reduce((total, other) => {
    spend(50 + 10 * (total.c.length + Math.abs(total.e) + Math.abs(new Decimal(other).e)));
    return total[operation](other);
  }, new Decimal(first));
  // A decimal has no negative zero.
  return result.eq(0) ? 0 : Number(result.toString());
}

const decimalFold = (operation: 'minus' | 'times' | 'div') =>
  variadic([AS_FLOAT64], AS_FLOAT64, (first, others) => inDecimal(operation, first, others));
const integerFold = (step: (a: bigint, b: bigint) => bigint) =>
  variadic([AS_INT64], AS_INT64, (first, others) => int64(others.reduce(step, first)));
/** An infinity that decides the result wins over NaN. */
const floatFold = (pick: (a: number, b: number) => number, decisive: number) =>
  variadic([AS_FLOAT64], AS_FLOAT64, (first, others) =>
    [first, ...others].includes(decisive) ? decisive : others.reduce((a, b) => pick(a, b), first),
  );

/** Leaves out `stop`. */
function count(start: bigint, stop: bigint, step: bigint): Integer[] {
  const numbers: Integer[] = [];
  for (let next = start; step > 0n ? next < stop : step < 0n && next > stop; next += step) {
    spend(2);
    numbers.push(int(next));
  }
  return numbers;
}

/** As the shell's `seq`: the last, the first and the last, or the first, the step and the last. */
function sequence(numbers: readonly bigint[]): Integer[] {
  const last = numbers.at(-1);
  if (last === undefined || numbers.length > 3) return [];
  const [first = 1n, step] = numbers.slice(0, -1);
  const direction = last < first ? -1n : 1n;
  return count(first, last + direction, step ?? direction);
}

/** By squaring, as Go does it. JavaScript's `**` can differ in the last digit. */
function powerOfTen(exponent: number): number {
  let result = 1;
  for (
    let [rest, factor] = [Math.abs(exponent), 10];
    rest >= 1;
    [rest, factor] = [Math.floor(rest / 2), factor * factor]
  )
    if (rest % 2) result *= factor;
  return exponent < 0 ? 1 / result : result;
}

const max = integerFold((a, b) => (b - a > 0n ? b : a));

export const NUMBERS: Library = {
  int: fn([AS_INT64], int),
  int64: fn([AS_INT64], int64),
  float64: fn([AS_FLOAT64], (value) => value),
  atoi: fn([STRING], (text) => int(clampToInt64(parseInteger(text) ?? 0n))),
  toDecimal: fn([ANY], (octal) => {
    const value = parseInteger(show(octal), 8) ?? 0n;
    return int64(fitsInt64(value) ? value : 0n);
  }),

  add: variadic([], AS_INT64, (values) => int64(values.reduce((a, b) => a + b, 0n))),
  add1: fn([AS_INT64], (value) => int64(value + 1n)),
  sub: fn([AS_INT64, AS_INT64], (a, b) => int64(a - b)),
  mul: integerFold((a, b) => BigInt.asIntN(64, a * b)),
  div: fn([AS_INT64, AS_INT64], (a, b) => int64(a / divisor(b))),
  mod: fn([AS_INT64, AS_INT64], (a, b) => int64(a % divisor(b))),
  max,
  biggest: max,
  min: integerFold((a, b) => (b - a < 0n ? b : a)),

  addf: variadic([], AS_FLOAT64, (values) => inDecimal('plus', 0, values)),
  add1f: fn([AS_FLOAT64], (value) => inDecimal('plus', value, [1])),
  subf: decimalFold('minus'),
  mulf: decimalFold('times'),
  divf: decimalFold('div'),
  maxf: floatFold(Math.max, Infinity),
  minf: floatFold(Math.min, -Infinity),
  floor: fn([AS_FLOAT64], Math.floor),
  ceil: fn([AS_FLOAT64], Math.ceil),
  round: variadic([AS_FLOAT64, INT], FLOAT, (value, places, [threshold = 0.5]) => {
    const scale = powerOfTen(places);
    const scaled = scale * value;
    return (scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled)) / scale;
  }),

  until: fn([BIG_INT], (stop) => new List(count(0n, stop, stop < 0n ? -1n : 1n), 'int')),
  untilStep: fn(
    [BIG_INT, BIG_INT, BIG_INT],
    (start, stop, step) => new List(count(start, stop, step), 'int'),
  ),
  seq: variadic([], BIG_INT, (numbers) => sequence(numbers).map(show).join(' ')),
};
