const QUOTED = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*(?:''[^']*)*'`;
const ANCHOR_AND_TAG = String.raw`(?:[&!][^\s,[\]{}]*[ \t]*){0,2}`;
const KEY = String.raw`(?:(?:"[^"\n]*"|'[^'\n]*')[ \t]*|[^\s#"'[{|>](?:[^#\r\n]|(?<=\S)#){0,1024}?):(?=\s|$)`;

/** What stands before a line's value: its indentation, the dashes of lists, and its key. */
const LINE_HEAD = new RegExp(
  String.raw`( *)((?:[-?:](?: +|(?=\s|$)))*)${ANCHOR_AND_TAG}(${KEY})?[ \t]*${ANCHOR_AND_TAG}`,
  'y',
);
/** A quote or a bracket counts only outside comments, and a quote only where a value begins. */
const FLOW_TOKEN = new RegExp(
  String.raw`${QUOTED}|#.*|[[\]{}]|[&!][^\s,[\]{}]*|[^\s,:[\]{}](?:[^,:#[\]{}]|:(?=[^\s"'])|(?<=\S)#)*`,
  'g',
);

/** The offset behind the quoted string, [list] or {mapping} that begins at `start`. */
function endOfFlow(source: string, start: number): number {
  let depth = 0;
  FLOW_TOKEN.lastIndex = start;
  do {
    const token = FLOW_TOKEN.exec(source)?.[0];
    if (token === undefined) return source.length;
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
  } while (depth > 0);
  return FLOW_TOKEN.lastIndex;
}

/**
 * kubectl does not mind how a quoted string, a [list] or a {mapping} is indented after its first line, but YAML 1.2
 * does. This indents those lines, which changes neither a value nor a line's number. It adds about `limit` spaces at most.
 */
export function indentContinuationLines(source: string, limit: number): string {
  let result = '';
  let copied = 0;
  /** The column of the key or dash that the next value belongs to. */
  let parent = -1;
  /** A plain or block scalar takes in every line that is indented more than its parent. */
  let isInScalar = false;
  let added = 0;
  for (let at = 0; at < source.length; at = source.indexOf('\n', at) + 1 || source.length) {
    LINE_HEAD.lastIndex = at;
    const [head = '', indent = '', dashes = '', key] = LINE_HEAD.exec(source) ?? [];
    const isBlank = /[\r\n]/.test(source.charAt(at + indent.length));
    if (isBlank || (isInScalar && indent.length > parent && !source.startsWith('---', at))) continue;
    if (key) parent = indent.length + dashes.length;
    else if (dashes) parent = indent.length + dashes.trimEnd().length - 1;
    at += head.length;
    const first = source.charAt(at);
    isInScalar = /[^\s#"'[{]/.test(first) && !source.startsWith('---', at);
    if (!/["'[{]/.test(first)) continue;
    const end = endOfFlow(source, at);
    const flow = source.slice(at, end).replace(/\n(?!(?:---|\.\.\.)\s)/g, () => {
      added += parent + 1;
      return added > limit ? '\n' : '\n'.padEnd(parent + 2);
    });
    result += source.slice(copied, at) + flow;
    copied = at = end;
  }
  return result + source.slice(copied);
}
