import { EVENT_ID, type Event, getScalarValue } from 'js-yaml';

/** The offset in the source, or -1 for an event that has none. */
export function startOf(event: Event | undefined): number {
  if (event?.type === EVENT_ID.SCALAR) return event.valueStart;
  if (event?.type === EVENT_ID.ALIAS) return event.anchorStart;
  return event && 'start' in event ? event.start : -1;
}

type Node = Readonly<{ line: number; children: Map<string, Node> }>;

/** Where the fields of a YAML file are written. Nothing is worked out until a message needs a line. */
export class Positions {
  #documents?: Node[];

  constructor(
    private readonly events: readonly Event[],
    private readonly source: string,
  ) {}

  lineOf(document: number, path: readonly (string | number)[]): number {
    this.#documents ??= this.#index();
    let node = this.#documents[document];
    for (const segment of path) {
      const child = node?.children.get(String(segment));
      if (!child) break;
      node = child;
    }
    return node?.line ?? 1;
  }

  #index(): Node[] {
    const { events, source } = this;
    let [next, offset, line] = [0, 0, 1];
    const lineOfNext = () => {
      for (const start = startOf(events[next]); offset < start; offset++) if (source[offset] === '\n') line++;
      return line;
    };
    const read = (firstLine = lineOfNext()): Node => {
      const type = events[next++]?.type;
      const children = new Map<string, Node>();
      if (type === EVENT_ID.SCALAR || type === EVENT_ID.ALIAS) return { line: firstLine, children };
      while (events[next]?.type !== EVENT_ID.POP) {
        const key = type === EVENT_ID.MAPPING ? events[next] : undefined;
        // A field is on the line of its key.
        if (key)
          children.set(key.type === EVENT_ID.SCALAR ? getScalarValue(source, key) : '', read(read().line));
        else children.set(String(children.size), read());
      }
      next++;
      return { line: firstLine, children };
    };
    const documents = [];
    while (next < events.length) {
      const document = read();
      documents.push(document.children.get('0') ?? document);
    }
    return documents;
  }
}
