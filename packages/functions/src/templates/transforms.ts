import { listSome } from '@leafward/model';
import { at, each, Fault, need } from '../fault.ts';
import { compileRegexp } from '../regexp.ts';
import { describeType } from '../values.ts';
import type { Compiler } from './compiler.ts';
import { compileConvert } from './convert-transform.ts';
import type { TransformSpec } from './schema.ts';
import { compileString } from './string-transform.ts';

export type Transform = (input: unknown) => unknown;
export type Settings<Type extends TransformSpec['type']> = NonNullable<TransformSpec[Type]>;

const COMPILERS: {
  [Type in TransformSpec['type']]: (settings: Settings<Type>, compiler: Compiler) => Transform;
} = {
  map: compileMap,
  match: compileMatch,
  math: compileMath,
  string: compileString,
  convert: compileConvert,
};

export function compileTransform<Type extends TransformSpec['type']>(
  spec: TransformSpec & { type: Type },
  compiler: Compiler,
): Transform {
  const type: Type = spec.type;
  const settings = need<TransformSpec, Type>(spec, type);
  return at(type, () => COMPILERS[type](settings, compiler));
}

function stringInput(input: unknown): string {
  if (typeof input !== 'string') throw new Fault(`needs a string, but got ${describeType(input)}`);
  return input;
}

function compileMap(pairs: Settings<'map'>): Transform {
  const keys = Object.keys(pairs);
  if (keys.length === 0) throw new Fault('needs at least one pair');
  return (input) => {
    const key = stringInput(input);
    if (!Object.hasOwn(pairs, key))
      throw new Fault(`the value is none of the map's keys (${listSome(keys)})`);
    return pairs[key];
  };
}

function compileMatch(match: Settings<'match'>): Transform {
  const { fallbackTo, fallbackValue = null } = match;
  const patterns = each('patterns', match.patterns, (pattern) => {
    const result = pattern.result ?? null;
    if (pattern.type === 'regexp') {
      const source = need(pattern, 'regexp');
      return { matches: at('regexp', () => compileRegexp(source)), result };
    }
    const literal = need(pattern, 'literal');
    return { matches: (text: string) => text === literal, result };
  });
  if (patterns.length === 0) throw new Fault('needs at least one pattern', 'patterns');
  return (input) => {
    const text = stringInput(input);
    const hit = patterns.find(({ matches }) => matches(text));
    if (hit) return hit.result;
    if (fallbackTo !== 'Input') return fallbackValue;
    if (fallbackValue !== null) throw new Fault('fallbackValue and fallbackTo: Input exclude each other');
    return input;
  };
}

function numberInput(input: unknown): number | bigint {
  if (typeof input === 'number' || typeof input === 'bigint') return input;
  throw new Fault(`needs a number, but got ${describeType(input)}`);
}

function compileMath(math: Settings<'math'>): Transform {
  if (math.type === 'ClampMin' || math.type === 'ClampMax') {
    const bound = BigInt(need(math, math.type === 'ClampMin' ? 'clampMin' : 'clampMax'));
    return (input) => {
      const value = numberInput(input);
      const whole = typeof value === 'number' ? Math.trunc(value) : value;
      return (math.type === 'ClampMin' ? whole < bound : whole > bound) ? bound : value;
    };
  }
  const factor = need(math, 'multiply');
  return (input) => {
    const value = numberInput(input);
    if (typeof value === 'bigint') return BigInt.asIntN(64, value * BigInt(factor));
    if (!Number.isFinite(value * factor)) throw new Fault('the product is too large');
    return value * factor;
  };
}
