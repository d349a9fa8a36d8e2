import { constructFromEvents, EVENT_ID, type Event, parseEvents, type Schema, YAMLException } from 'js-yaml';
import { UserError } from '../objects/errors.ts';
import { indentContinuationLines } from './continuation-lines.ts';
import { KUBECTL_SCHEMA } from './kubectl-schema.ts';
import { Positions, startOf } from './positions.ts';

export const MAX_NESTING = 100;
/** With every alias written out. */
const MAX_VALUES = 2_000_000;
export const MAX_BYTES = 16 * 2 ** 20;

export type Path = readonly (string | number)[];

export type YamlDocument = Readonly<{
  value: unknown;
  /** The line of a field or, if it is missing, of the nearest field above it. Or that of a line of its text. */
  lineOf(path: Path, lineInText?: number): number;
  /** Whether a line of the file belongs to a block of text, or continues a quoted one. */
  isInText(line: number): boolean;
}>;

/** kubectl also reads files that were joined: each with its byte-order mark, or JSON objects in a row. */
function asOneStream(text: string): string {
  const unmarked = text.replace(/(^---.*\r?\n)\ufeff/gm, '$1');
  return unmarked.startsWith('{') ? unmarked.replace(/(\}\r?\n)\{/g, '$1--- {') : unmarked;
}

/** A fault in YAML text. The message is `file:line: reason`, and never quotes the text, which may hold a secret. */
export class YamlError extends UserError {
  constructor(
    filename: string,
    readonly line: number,
    readonly reason: string,
  ) {
    super(`${filename}:${line}: ${reason}`);
  }
}

function parse(source: string): { source: string; events: Event[] } {
  const eventsOf = (text: string) => ({ source: text, events: parseEvents(text, { maxDepth: MAX_NESTING }) });
  try {
    return eventsOf(source);
  } catch (error) {
    if (!(error instanceof YAMLException && error.reason === 'deficient indentation')) throw error;
    return eventsOf(indentContinuationLines(source, MAX_BYTES));
  }
}

/** A fault in a list or a mapping is found at its end, which has no position. This gives it that of its last value. */
function withEndPositions(events: Event[]): Event[] {
  let start = 0;
  return events.map((event) => {
    start = Math.max(start, startOf(event));
    return event.type === EVENT_ID.POP ? { ...event, start } : event;
  });
}

/** Reads YAML or JSON as kubectl does, without the empty documents. A fault is a `YamlError`. */
export function parseYaml(text: string, filename: string, schema: Schema = KUBECTL_SCHEMA): YamlDocument[] {
  try {
    const { source, events } = parse(asOneStream(text));
    if (events.length > MAX_VALUES || events.some(isAlias)) checkAliases(events, source);
    const positions = new Positions(events, source);
    return constructFromEvents(withEndPositions(events), { source, schema })
      .map((value, index) => ({
        value,
        lineOf: (path: Path, lineInText?: number) => positions.lineOf(index, path, lineInText),
        isInText: (line: number) => positions.isInText(line),
      }))
      .filter(({ value }) => value !== null);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new YamlError(filename, (error.mark?.line ?? 0) + 1, error.reason);
  }
}

const isAlias = ({ type }: Event) => type === EVENT_ID.ALIAS;

type Extent = { values: number; bytes: number; depth: number };

/** A few lines of aliases can stand for billions of values, so they are measured before anything is built. */
function checkAliases(events: readonly Event[], source: string): void {
  const anchors = new Map<string, Extent>();
  const file: Extent = { values: 0, bytes: 0, depth: 0 };
  const open: { extent: Extent; anchor: string }[] = [];
  let position = 0;
  const refuse = (cause: string) => YAMLException.throwAt(source, position, cause);
  const add = ({ values, bytes, depth }: Extent, anchor = '') => {
    if (anchor) anchors.set(anchor, { values, bytes, depth });
    const parent = open.at(-1)?.extent ?? file;
    parent.values += values;
    parent.bytes += bytes;
    parent.depth = Math.max(parent.depth, depth + 1);
    if (parent.values > MAX_VALUES) refuse(`more than ${MAX_VALUES} values, with aliases written out`);
    if (parent.bytes > MAX_BYTES) refuse(`more than ${MAX_BYTES / 2 ** 20} MiB, with aliases written out`);
    if (depth > MAX_NESTING + 1) refuse(`nested deeper than ${MAX_NESTING} levels, with aliases written out`);
  };
  for (const event of events) {
    const anchor =
      'anchorStart' in event && event.anchorStart >= 0
        ? source.slice(event.anchorStart, event.anchorEnd)
        : '';
    position = Math.max(position, startOf(event));
    if (event.type === EVENT_ID.SCALAR) {
      add({ values: 1, bytes: event.valueEnd - event.valueStart, depth: 0 }, anchor);
    } else if (event.type === EVENT_ID.ALIAS) {
      add(
        anchors.get(anchor) ?? refuse(`the alias *${anchor} has no anchor before it, or is inside its own`),
      );
    } else if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (closed) add(closed.extent, closed.anchor);
    } else {
      anchors.delete(anchor);
      open.push({ extent: { values: 1, bytes: 0, depth: 0 }, anchor });
    }
  }
}
