// Golden files are compared as text, so this writes YAML as kubectl and Crossplane do, down to where a long line breaks.
import { isRecord } from '@leafward/model';

const LINE_WIDTH = 80;
const MAX_INLINE_KEY_BYTES = 128;

const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const NEEDS_ESCAPE = new RegExp(String.raw`${UNPRINTABLE.source}|["\\\n]`, 'gu');
const NAMED_ESCAPES = new Map(
  [...'\0\x07\b\t\n\v\f\r\x1b"\\\x85\u2028\u2029'].map((it, n) => [it, '0abtnvfre"\\NLP'[n]]),
);

const KEYWORD =
  /^(|~|null|Null|NULL|[yYnN]|yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const PREFIXED_INTEGER = /^[-+]?0(x[\da-f]+|o[0-7]+|b[01]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const SEXAGESIMAL = /^[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?$/;
const TIMESTAMP =
  /^\d{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01])([Tt](\d\d?:){2}\d\d?(\.\d+)?(Z|[-+]\d\d:\d\d)| (\d\d?:){2}\d\d?(\.\d+)?)?$/;
/** What would be read as YAML's own syntax. */
const SYNTAX = /^([ #,[\]{}&*!|>'"%@`]|[-?]( |$)|---|\.\.\.)|:( |$)| #| $/;

function readsAsAnotherType(text: string): boolean {
  const digits = /^[-+.\d]/.test(text) ? text.replaceAll('_', '') : '';
  const isNumber =
    (PREFIXED_INTEGER.test(digits) && fitsInteger(digits)) ||
    (DECIMAL.test(digits) && Number.isFinite(+digits));
  return isNumber || [KEYWORD, SEXAGESIMAL, TIMESTAMP].some((pattern) => pattern.test(text));
}

const fitsInteger = (digits: string) => BigInt(digits.replace(/^[-+]/, '')) < 2n ** 64n;

function escaped(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  const [letter, width] = code.length <= 2 ? ['x', 2] : code.length <= 4 ? ['u', 4] : ['U', 8];
  return `\\${NAMED_ESCAPES.get(character) ?? letter + code.padStart(width, '0')}`;
}

/** On one line. */
function quoted(text: string): string {
  if (text.includes('\n') || UNPRINTABLE.test(text) || readsAsAnotherType(text))
    return `"${text.replace(NEEDS_ESCAPE, escaped)}"`;
  return SYNTAX.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}

/** Breaks at each first space beyond the line's width. Only double quotes can keep a second space behind a break. */
function folded(line: string, column: number, indent: number): string {
  const spaces = { '"': /(?<!^"| ) (?!"$)/g, "'": /(?<!^'| ) (?! |'$)/g }[line.charAt(0)] ?? /(?<! ) (?! )/g;
  let lineStart = -column;
  return line.replace(spaces, (space, at: number) => {
    if (at - lineStart <= LINE_WIDTH) return space;
    const keepsSpace = line[at + 1] === ' ' ? '\\' : '';
    lineStart = at + 1 - indent - keepsSpace.length;
    return `\n${' '.repeat(indent)}${keepsSpace}`;
  });
}

function literalBlock(text: string, indent: number): string {
  const indentation = /^[ \n]/.test(text) ? '2' : '';
  const chomping = !text.endsWith('\n') ? '-' : text === '\n' || text.endsWith('\n\n') ? '+' : '';
  return `|${indentation}${chomping}\n${text.replace(/\n$/, '').replace(/^(?=.)/gm, ' '.repeat(indent))}`;
}

function numberText(value: number): string {
  const size = Math.abs(value);
  const isPlain = Number.isInteger(value) ? size < 2 ** 64 : size >= 1e-4 && size < 1e6;
  return isPlain ? String(value) : value.toExponential().replace(/(?<=e[-+])\d$/, '0$&');
}

/** Letters sort last, and a run of digits by its value. */
function compareKeys(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  if (at === a.length || at === b.length) return a.length - b.length;
  const [isLetterA, isLetterB] = [a, b].map((key) => /\p{L}/u.test(key.charAt(at)));
  const byCode = a.charCodeAt(at) - b.charCodeAt(at);
  if (isLetterA || isLetterB) return Number(isLetterA) - Number(isLetterB) || byCode;
  const carry = (a[at] === '0' || b[at] === '0') && /[1-9]0*$/.test(a.slice(0, at)) ? '1' : '';
  const [runA = '', runB = ''] = [a, b].map((key) => carry + /^\d*/.exec(key.slice(at)));
  return Number(runA) - Number(runB) || runA.length - runB.length || byCode;
}

const fieldsOf = (value: unknown) =>
  isRecord(value) ? Object.entries(value).filter(([, item]) => item !== undefined) : [];

/** A value that begins at `column`. Its further lines are indented by `indent`. */
function textOf(value: unknown, column: number, indent: number): string {
  const newLine = `\n${' '.repeat(indent)}`;
  if (Array.isArray(value))
    return value.map((item) => `- ${textOf(item, indent + 2, indent + 2)}`).join(newLine) || '[]';
  if (isRecord(value)) {
    const fields = fieldsOf(value).sort(([a], [b]) => compareKeys(a, b));
    return fields.map(([key, item]) => fieldText(key, item, indent)).join(newLine) || '{}';
  }
  if (typeof value === 'number') return numberText(value);
  if (typeof value !== 'string') return String(value ?? null);
  if (value.includes('\n') && !UNPRINTABLE.test(value) && !/ (\n|$)/.test(value))
    return literalBlock(value, indent);
  const line = quoted(value);
  return column + line.length > LINE_WIDTH ? folded(line, column, indent) : line;
}

function fieldText(key: string, value: unknown, indent: number): string {
  const inner = indent + 2;
  if (key.includes('\n') || Buffer.byteLength(key) > MAX_INLINE_KEY_BYTES)
    return `? ${textOf(key, inner, inner)}\n${' '.repeat(indent)}: ${textOf(value, inner, inner)}`;
  const label = `${quoted(key)}:`;
  const below = (at: number) => `${label}\n${' '.repeat(at)}${textOf(value, at, at)}`;
  if (Array.isArray(value) && value.length > 0) return below(indent);
  if (fieldsOf(value).length > 0) return below(inner);
  return `${label} ${textOf(value, indent + label.length + 1, inner)}`;
}

export const toKubectlYaml = (value: unknown): string => `${textOf(value, 0, 0)}\n`;

export const toDocuments = (values: readonly unknown[]): string =>
  values.map((value) => `---\n${toKubectlYaml(value)}`).join('');
