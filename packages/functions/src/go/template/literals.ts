import { type Bytes, toText } from '../bytes.ts';
import { fitsInt64, parseFloat64, parseIntegerLiteral, unquote } from '../strconv.ts';
import { Unsupported } from '../unsupported.ts';
import type { Token } from './lex.ts';
import { type NumberLiteral, TemplateError } from './syntax.ts';
import { int } from './values.ts';

export function stringLiteral({ text, at }: Token): Bytes {
  const value = unquote(text);
  if (value === undefined) throw new TemplateError('invalid escape in a quoted string', at);
  return value;
}

/** A character stands for its number. */
export function characterLiteral(token: Token): NumberLiteral {
  const bytes = stringLiteral(token);
  const [char, ...more] = bytes.length === 1 ? bytes : toText(bytes);
  const isOne = char && more.length === 0 && (bytes.length === 1 || !/^'\\[x\d]/.test(token.text));
  if (!isOne)
    throw new TemplateError('single quotes hold one character: write a string in double quotes', token.at);
  const value = int(char.codePointAt(0) ?? 0);
  return { kind: 'number', value, integer: value.value };
}

export function numberLiteral({ text, at }: Token): NumberLiteral {
  if (/[\d.]i$/.test(text)) throw new TemplateError(new Unsupported('complex numbers'), at);
  const integer = parseIntegerLiteral(text);
  if (integer !== undefined) {
    if (!fitsInt64(integer)) throw new TemplateError(`${text} overflows int`, at);
    // Go takes the digit e of a signed hexadecimal number for an exponent.
    return { kind: 'number', value: /^[+-].*e/i.test(text) ? Number(integer) : int(integer), integer };
  }
  const value = /[.ep]/i.test(text) ? parseFloat64(text) : undefined;
  if (value === undefined) throw new TemplateError(`bad number syntax: ${JSON.stringify(text)}`, at);
  const isWhole = Number.isInteger(value) && fitsInt64(BigInt(value));
  return { kind: 'number', value, integer: isWhole ? BigInt(value) : undefined };
}
