import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE } from 'js-yaml';

/** The offset in the source, or -1 for an event that has none. */
export function startOf(event: Event | undefined): number {
  if (event?.type === EVENT_ID.SCALAR) return event.valueStart;
  if (event?.type === EVENT_ID.ALIAS) return event.anchorStart;
  return event && 'start' in event ? event.start : -1;
}

const isLeaf = (event: Event | undefined) =>
  event?.type === EVENT_ID.SCALAR || event?.type === EVENT_ID.ALIAS;

/** The parent of all documents, which has no event. */
const STREAM = -1;

/** Indexes of events. A field is on the line of its key. */
type Node = Readonly<{ label: number; value: number }>;

/** Where the fields of a YAML file are written. Only what lies on the way to a message's field is worked out. */
export class Positions {
  readonly #children = new Map<number, ReadonlyMap<string, Node>>();
  #lineEnds?: number[];
  #textLines?: Set<number>;

  constructor(
    private readonly events: readonly Event[],
    private readonly source: string,
  ) {}

  lineOf(document: number, path: readonly (string | number)[], lineInText?: number): number {
    let node: Node = { label: 0, value: STREAM };
    for (const segment of [document, 0, ...path]) {
      const child = this.#childrenOf(node.value).get(String(segment));
      if (!child) break;
      node = child;
    }
    const value = this.events[node.value];
    // Only a literal block keeps its lines as they are written.
    if (lineInText && value?.type === EVENT_ID.SCALAR && value.style === SCALAR_STYLE.LITERAL_BLOCK)
      return this.#lineAt(value.valueStart) + lineInText - 1;
    let { label } = node;
    while (label > 0 && startOf(this.events[label]) < 0) label--;
    return this.#lineAt(startOf(this.events[label]));
  }

  isInText(line: number): boolean {
    this.#textLines ??= new Set(
      this.events.flatMap((event) => {
        if (event.type !== EVENT_ID.SCALAR || event.style === SCALAR_STYLE.PLAIN) return [];
        const isBlock =
          event.style === SCALAR_STYLE.LITERAL_BLOCK || event.style === SCALAR_STYLE.FOLDED_BLOCK;
        const first = this.#lineAt(event.valueStart) + (isBlock ? 0 : 1);
        return Array.from(
          { length: this.#lineAt(event.valueEnd - 1) - first + 1 },
          (_, index) => first + index,
        );
      }),
    );
    return this.#textLines.has(line);
  }

  #childrenOf(parent: number): ReadonlyMap<string, Node> {
    const { events, source } = this;
    const known = this.#children.get(parent);
    if (known) return known;
    const children = new Map<string, Node>();
    const isMapping = events[parent]?.type === EVENT_ID.MAPPING;
    let label = isLeaf(events[parent]) ? events.length : parent + 1;
    for (let event = events[label]; event && event.type !== EVENT_ID.POP; event = events[label]) {
      const value = isMapping ? this.#after(label) : label;
      const key = event.type === EVENT_ID.SCALAR && isMapping ? getScalarValue(source, event) : '';
      children.set(isMapping ? key : String(children.size), { label, value });
      label = this.#after(value);
    }
    this.#children.set(parent, children);
    return children;
  }

  /** The index of the first event behind this node. */
  #after(node: number): number {
    let next = node;
    let depth = 0;
    do {
      const event = this.events[next++];
      if (!isLeaf(event)) depth += event?.type === EVENT_ID.POP ? -1 : 1;
    } while (depth > 0);
    return next;
  }

  #lineAt(offset: number): number {
    this.#lineEnds ??= Array.from(this.source.matchAll(/\r(?!\n)|\n/g), ({ index }) => index);
    let [low, high] = [0, this.#lineEnds.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#lineEnds[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  }
}
