import { indentContinuationLines, MAX_NESTING } from '@leafward/model/yaml';
import { type Event, parseEvents, YAMLException } from 'js-yaml';
import { Fault } from '../../fault.ts';
import { TEMPLATE_LIMITS } from '../../limits.ts';
import { type Bytes, decode, isValidUtf8 } from '../bytes.ts';
import { Unsupported } from '../unsupported.ts';
import { spend } from './budget.ts';

/** `line` counts from the start of the YAML text. */
export class YamlFault extends Error {
  constructor(
    readonly fault: Fault,
    readonly line: number,
  ) {
    super(fault.message);
  }
}

export const faultAt = (source: string, offset: number, fault: Fault | string): YamlFault =>
  new YamlFault(
    typeof fault === 'string' ? new Fault(fault) : fault,
    source.slice(0, offset).split('\n').length,
  );

const STEPS_PER_BYTE = 1 / 4;
const ODD_CHARACTER = /[^\t\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|^\ufeff/mu;

/** Parses a text's first document. `source` may differ from the text, but has the same lines. It throws `YamlFault`. */
export function eventsOf(bytes: Bytes): Readonly<{ source: string; events: readonly Event[] }> {
  let source = firstDocumentOf(
    decode(bytes)
      .replace(/^\ufeff/, '')
      .replace(/\r\n?/g, '\n'),
  );
  const odd = source.search(ODD_CHARACTER);
  if (odd >= 0) throw faultAt(source, odd, oddCharacter(source.charAt(odd), bytes));
  for (let isIndented = false; ; ) {
    spend(20 + source.length * STEPS_PER_BYTE);
    try {
      return { source, events: parseEvents(source, { maxDepth: MAX_NESTING }) };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const needsIndenting: boolean = error.reason === 'deficient indentation' && !isIndented;
      isIndented ||= needsIndenting;
      source = needsIndenting
        ? indentContinuationLines(source, TEMPLATE_LIMITS.bytes)
        : repaired(source, error);
    }
  }
}

function firstDocumentOf(text: string): string {
  const start = text.search(/^ *[^\s#%]/m);
  const end = start < 0 ? -1 : text.slice(start).search(/\n(?:---|\.\.\.)(?:\s|$)/);
  return end < 0 ? text : text.slice(0, start + end + 1);
}

function oddCharacter(char: string, bytes: Bytes): Fault {
  // Go reads the first three as line breaks, and YAML 1.2 does not.
  if ('\u0085\u2028\u2029\ufeff'.includes(char))
    return new Unsupported('U+0085, U+2028, U+2029 or U+FEFF in YAML, unless it is escaped, as quote does');
  return new Fault(isValidUtf8(bytes) ? 'control characters are not allowed' : 'the text is not UTF-8');
}

/** Go's parser is older than YAML 1.2, and takes a few things that are now errors. This rewrites one of them. */
function repaired(source: string, { reason, mark }: YAMLException): string {
  const at = mark?.position ?? 0;
  const [before, after] = [source.slice(0, at), source.slice(at)];
  if (reason === 'unknown escape sequence' && after[0] === "'") return before.slice(0, -1) + after;
  if (after[0] === '#' && /["'\]}|>+\d-]/.test(before.slice(-1))) return `${before} ${after}`;
  const space = before.slice(before.trimEnd().length);
  if (reason === 'deficient indentation' && space.includes('\t'))
    return before.trimEnd() + space.replaceAll('\t', ' ') + after;
  // A block of text may begin right beneath its key.
  if (/^[|>]/.test(after) && isRightBeneathKey(before)) return `${before} ${after}`;
  if (reason.startsWith('missed comma') && /^-[,\]}]/.test(after)) return `${before}"-"${after.slice(1)}`;
  const [firstLine = ''] = /^ *[^\s#].*/m.exec(source) ?? [];
  const isDropped = reason.startsWith('end of the stream') && !/^(?:- |[\w.-]+:(?: |$))/.test(firstLine);
  const dropped =
    'text after the end of a YAML document, which the real function drops: check its indentation';
  throw faultAt(source, at, isDropped ? new Unsupported(dropped) : reason);
}

/** Whether the text ends in the indentation of a line that is as deep as the key on the line before. */
function isRightBeneathKey(before: string): boolean {
  const key = before.trimEnd();
  const indentOf = (text: string) => text.slice(text.lastIndexOf('\n') + 1).search(/[^ ]|$/);
  return key.endsWith(':') && before.includes('\n', key.length) && indentOf(before) === indentOf(key);
}
