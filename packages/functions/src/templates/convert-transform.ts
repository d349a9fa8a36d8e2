import { isRecord } from '@leafward/model';
import { Fault } from '../fault.ts';
import { formatMagnitude, isNegative } from '../go/float.ts';
import { parseQuantity } from '../go/quantity.ts';
import { goTypeOf } from '../go/types.ts';
import { describeType } from '../values.ts';
import type { Settings, Transform } from './transforms.ts';

const asInt64 = (value: bigint): bigint | undefined =>
  BigInt.asIntN(64, value) === value ? value : undefined;

function parseFloat64(text: string): number | undefined {
  const value = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}

function parseBool(text: string): boolean | undefined {
  if (/^(1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}

const parseJson = (fits: (value: unknown) => boolean) => (text: string) => {
  try {
    const value: unknown = JSON.parse(text);
    return value === null || fits(value) ? value : undefined;
  } catch {
    // The parser's message would quote the text.
    return undefined;
  }
};

/** By input type, output type and format. Each gives undefined for a value that it cannot convert. */
const CONVERSIONS: Readonly<Record<string, (input: never) => unknown>> = {
  'string int64 none': (text: string) => (/^[+-]?\d{1,100}$/.test(text) ? asInt64(BigInt(text)) : undefined),
  'string float64 none': parseFloat64,
  'string float64 quantity': parseQuantity,
  'string bool none': parseBool,
  'string object json': parseJson(isRecord),
  'string array json': parseJson(Array.isArray),
  'int64 string none': String,
  'int64 float64 none': Number,
  'int64 bool none': (value: bigint) => value === 1n,
  'float64 string none': (value: number) => (isNegative(value) ? '-' : '') + formatMagnitude(value, 'f'),
  'float64 int64 none': (value: number) => asInt64(BigInt(Math.trunc(value))),
  'float64 bool none': (value: number) => value === 1,
  'bool string none': String,
  'bool int64 none': BigInt,
  'bool float64 none': Number,
};

export function compileConvert({ toType, format }: Settings<'convert'>): Transform {
  const to = toType === 'int' ? 'int64' : toType;
  const target = format ? `${toType} with format ${format}` : toType;
  return (input) => {
    const from = goTypeOf(input);
    if (from === to) return input;
    const convert = CONVERSIONS[`${from} ${to} ${format ?? 'none'}`];
    if (!convert) throw new Fault(`cannot convert ${describeType(input)} to ${target}`);
    const output = convert(input as never);
    if (output === undefined) throw new Fault(`the value cannot be read as ${target}`);
    return output;
  };
}
