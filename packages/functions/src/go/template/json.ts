import { Fault } from '../../fault.ts';
import { encodeBase64 } from '../base64.ts';
import { type Bytes, decode, encode, toText } from '../bytes.ts';
import { Unsupported } from '../unsupported.ts';
import { joinWithinLimit, spend, spendOnItems } from './budget.ts';
import {
  bytesIn,
  Dict,
  fromJson,
  type Integer,
  isAbsent,
  JsonDict,
  kubernetesNumber,
  List,
  NamedString,
  Struct,
  type Value,
} from './values.ts';

/** Go's encoder or decoder reports it, and Sprig's plain functions then give an empty result. */
export class JsonFault extends Fault {}

export type JsonStyle = Readonly<{ indents?: boolean; keepsHtml?: boolean }>;

const unicodeEscape = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

function quoted(bytes: Bytes, { keepsHtml }: JsonStyle): Bytes {
  if (!/[^ -~]|["\\<>&]/.test(bytes)) return `"${bytes}"`;
  spendOnItems(bytes.length);
  const text = JSON.stringify(decode(bytes))
    .replace(/\\(?:\\|(udc..))/g, (found, strayByte) => (strayByte ? '\\ufffd' : found))
    .replace(keepsHtml ? /[\u2028\u2029]/g : /[<>&\u2028\u2029]/g, unicodeEscape);
  return encode(text);
}

export function writeJson(value: Value, style: JsonStyle = {}, margin = '\n'): Bytes {
  spend(2);
  if (isAbsent(value)) return 'null';
  if (typeof value === 'string') return quoted(value, style);
  if (typeof value === 'number' && !Number.isFinite(value)) throw new JsonFault('JSON has no such number');
  if (typeof value !== 'object') return Object.is(value, -0) ? '-0' : String(value);
  if (value instanceof Struct) return writeJson(value.marshal('json'), style, margin);
  if (value instanceof NamedString) return quoted(value.value, style);
  if (!(value instanceof List || value instanceof Dict)) return String((value as Integer).value);
  if (value.isNil) return 'null';
  const bytes = bytesIn(value);
  if (bytes !== undefined) return `"${encodeBase64(bytes)}"`;

  const [inner, outer, colon] = style.indents ? [`${margin}  `, margin, ': '] : ['', '', ':'];
  const items =
    value instanceof List
      ? value.items.map((item) => writeJson(item, style, inner))
      : value.ordered().map(([key, item]) => quoted(key, style) + colon + writeJson(item, style, inner));
  const body = items.length > 0 ? inner + joinWithinLimit(items, `,${inner}`) + outer : '';
  return value instanceof List ? `[${body}]` : `{${body}}`;
}

function finite(value: number): number {
  if (!Number.isFinite(value)) throw new Unsupported('JSON with a number that is too large for a float64');
  return value;
}

/** Every number is a float64, unless `typeNumber` says otherwise. */
export function readJson(bytes: Bytes, typeNumber: (value: number) => Value = finite): Value {
  spendOnItems(bytes.length);
  let json: unknown;
  try {
    json = JSON.parse(toText(bytes));
  } catch {
    // The parser's message quotes the text, which may be a secret.
    throw new JsonFault('the text is not valid JSON');
  }
  return fromJson(json, typeNumber);
}

/** A copy with the types that it would have if it were written as JSON and read by Kubernetes' decoder. */
export function asDecoded(value: Value): Value {
  if (value instanceof JsonDict && value.isUnread) return fromJson(value.json);
  return readJson(writeJson(value), kubernetesNumber);
}
