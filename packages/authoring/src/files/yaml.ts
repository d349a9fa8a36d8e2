import { UserError } from '@leafward/model';
import { constructFromEvents, dump, EVENT_ID, type Event, parseEvents, YAMLException } from 'js-yaml';
import { KUBECTL_SCHEMA } from './kubectl-schema.ts';
import { Positions, startOf } from './positions.ts';

export const MAX_NESTING = 100;
/** With every alias written out. */
export const MAX_VALUES = 2_000_000;
export const MAX_BYTES = 16 * 2 ** 20;

export type Path = readonly (string | number)[];

export type YamlDocument = Readonly<{
  value: unknown;
  /** The line of a field or, if it is missing, of the nearest field above it. */
  lineOf(path: Path): number;
}>;

/** kubectl also reads files that were joined: each with its byte-order mark, or JSON objects in a row. */
function asOneStream(text: string): string {
  const unmarked = text.replace(/(^---.*\r?\n)\ufeff/gm, '$1');
  return unmarked.startsWith('{') ? unmarked.replace(/(\}\r?\n)\{/g, '$1--- {') : unmarked;
}

/** Reads YAML or JSON as kubectl does, without the empty documents. A fault is a `UserError` with its line. */
export function parseYaml(text: string, filename: string): YamlDocument[] {
  const source = asOneStream(text);
  try {
    const events = parseEvents(source, { filename, maxDepth: MAX_NESTING });
    if (events.length > MAX_VALUES || events.some(isAlias)) checkAliases(events, source);
    const positions = new Positions(events, source);
    return constructFromEvents(events, { source, filename, schema: KUBECTL_SCHEMA })
      .map((value, index) => ({
        value,
        lineOf: (path: Path) => positions.lineOf(index, path),
      }))
      .filter(({ value }) => value !== null);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // Its own message quotes the lines around, which may hold a secret.
    throw new UserError(`${filename}:${(error.mark?.line ?? 0) + 1}: ${error.reason}`, { cause: error });
  }
}

/** In the style of kubectl and Crossplane: keys sorted, lists not indented. */
export const toYaml = (value: unknown): string =>
  dump(value, {
    sortKeys: true,
    seqNoIndent: true,
    noRefs: true,
    skipInvalid: true,
    lineWidth: -1,
    quoteStyle: 'double',
  });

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
