import {
  CHOMPING_MODE,
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  SCALAR_STYLE,
  type ScalarEvent,
} from 'js-yaml';
import { Fault } from '../../fault.ts';
import { decodeBase64 } from '../base64.ts';
import { type Bytes, decode } from '../bytes.ts';
import { Unsupported } from '../unsupported.ts';
import { spend, spendOnItems } from './budget.ts';
import { Integer, kindOf, type Value } from './values.ts';
import { eventsOf, faultAt } from './yaml-events.ts';

export const MERGE = Symbol('<<');

/** What differs between go-yaml v2, which reads a template's output, and v3, which is `fromYaml`. */
export type Dialect<Node> = Readonly<{
  /** The value of an unquoted scalar, or undefined if that is a string. */
  resolve(text: string): Value;
  /** Whether a lone `!` leaves a scalar as it would be without a tag. */
  ignoresBareTag: boolean;
  /** `value` is undefined for a string. */
  scalar(text: string, value: Value, isKey: boolean): Node;
  list(items: Node[]): Node;
  mapping(pairs: readonly (readonly [Node | typeof MERGE, Node])[]): Node;
}>;

/** The value of a text's first document, in which each alias is a copy. It throws `YamlFault`. */
export function readYaml<Node>(bytes: Bytes, dialect: Dialect<Node>): Node {
  const { source, events } = eventsOf(bytes);
  return events.length === 0 ? dialect.scalar('', null, false) : new Tree(source, events, dialect).root();
}

const KINDS_BY_TAG = new Map([
  ['!!null', ['invalid']],
  ['!!bool', ['bool']],
  ['!!int', ['int', 'uint64']],
  ['!!float', ['float64', 'int']],
  ['!!timestamp', ['struct']],
]);

class Tree<Node> {
  /** The first event opens the document. */
  #next = 1;
  #offset = 0;
  #flowDepth = 0;
  /** From a name to the index of its node's first event, and from that of each alias to the same. */
  readonly #anchors = new Map<string | number, number>();
  readonly #expanding = new Set<number>();

  constructor(
    private readonly source: string,
    private readonly events: readonly Event[],
    private readonly dialect: Dialect<Node>,
  ) {}

  root(): Node {
    try {
      return this.#node(false);
    } catch (error) {
      throw error instanceof Fault ? faultAt(this.source, this.#offset, error) : error;
    }
  }

  #node(isKey: boolean): Node {
    spend(1);
    const index = this.#next++;
    const event = this.events[index];
    if (!event || !('anchorStart' in event)) return this.dialect.scalar('', null, isKey);
    const anchor = event.anchorStart < 0 ? '' : this.source.slice(event.anchorStart, event.anchorEnd);
    if (anchor && !/^[\w-]+$/.test(anchor))
      throw new Unsupported('an anchor whose name has more than letters, digits, _ and -');
    if (event.type === EVENT_ID.ALIAS) return this.#alias(index, anchor, event.anchorStart, isKey);
    if (anchor && this.#expanding.size === 0) this.#anchors.set(anchor, index);
    if (event.type === EVENT_ID.SCALAR) return this.#scalar(event, isKey);

    this.#offset = event.start;
    if (isKey) throw new Fault('a key must be a string, a number or a boolean');
    const isFlow = Number(event.style === COLLECTION_STYLE.FLOW);
    this.#flowDepth += isFlow;
    const node =
      event.type === EVENT_ID.SEQUENCE
        ? this.dialect.list(this.#children(() => this.#node(false)))
        : this.dialect.mapping(this.#children(() => [this.#key(), this.#node(false)] as const));
    this.#flowDepth -= isFlow;
    return node;
  }

  #children<T>(read: () => T): T[] {
    const children: T[] = [];
    while (this.events[this.#next]?.type !== EVENT_ID.POP) children.push(read());
    this.#next++;
    return children;
  }

  #key(): Node | typeof MERGE {
    const event = this.events[this.#next];
    const isPlain =
      event?.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN && event.tagStart < 0;
    const isMerge =
      isPlain && event.valueEnd - event.valueStart === 2 && this.source.startsWith('<<', event.valueStart);
    const key = this.#node(true);
    return isMerge ? MERGE : key;
  }

  #alias(index: number, name: string, offset: number, isKey: boolean): Node {
    this.#offset = offset;
    const target = this.#anchors.get(index) ?? this.#anchors.get(name);
    if (target === undefined)
      throw new Fault('a value begins with *, but is no alias of an anchor: put it in quotes');
    if (this.#expanding.has(index)) throw new Fault('an alias is inside its own anchor');
    this.#anchors.set(index, target);
    this.#expanding.add(index);
    const flowDepth = this.#flowDepth;
    [this.#next, this.#flowDepth] = [target, 0];
    const node = this.#node(isKey);
    [this.#next, this.#flowDepth] = [index + 1, flowDepth];
    this.#expanding.delete(index);
    return node;
  }

  #scalar(event: ScalarEvent, isKey: boolean): Node {
    const { dialect } = this;
    if (event.valueStart >= 0) this.#offset = event.valueStart;
    const text = this.#text(event);
    if (this.#expanding.size > 0) spendOnItems(text.length);
    const tag =
      event.tagStart < 0
        ? ''
        : this.source.slice(event.tagStart, event.tagEnd).replace(/^!<tag:yaml.org,2002:(.*)>$/, '!!$1');
    if (tag && /[,[\]{}]/.test(this.source.charAt(event.tagEnd)))
      throw new Unsupported('a YAML tag with no space after it');
    if (!tag || (tag === '!' && dialect.ignoresBareTag))
      return dialect.scalar(
        text,
        event.style === SCALAR_STYLE.PLAIN ? dialect.resolve(text) : undefined,
        isKey,
      );
    if (tag === '!!binary') {
      const { bytes, faultAt: at } = decodeBase64(text);
      if (at !== undefined) throw new Fault('a !!binary value is not base64');
      return dialect.scalar(decode(bytes), undefined, isKey);
    }
    const kinds = KINDS_BY_TAG.get(tag);
    if (!kinds) return dialect.scalar(text, undefined, isKey);
    const value = dialect.resolve(text);
    if (value === undefined || !kinds.includes(kindOf(value))) throw new Fault(`a value is no ${tag}`);
    return dialect.scalar(
      text,
      tag === '!!float' && value instanceof Integer ? Number(value.value) : value,
      isKey,
    );
  }

  /** Also checks for what Go's parser reads differently from YAML 1.2. */
  #text(event: ScalarEvent): string {
    const { source } = this;
    const { style, valueStart, valueEnd } = event;
    const text = getScalarValue(source, event);
    if (style === SCALAR_STYLE.PLAIN && this.#flowDepth > 0) {
      if (/^:[,[\]{}]/.test(source.slice(valueEnd, valueEnd + 2)) || /^:|\?/.test(text))
        throw new Unsupported(
          'a colon at either end of a value, or a question mark, inside [] or {} without quotes',
        );
    } else if (style === SCALAR_STYLE.DOUBLE_QUOTED && !event.fast) {
      if (
        /\\(?:\/|(?:u|U0000)[dD][89a-fA-F])/.test(source.slice(valueStart, valueEnd).replaceAll('\\\\', ''))
      )
        throw new Fault('a quoted string has an escaped slash or surrogate');
    } else if (style === SCALAR_STYLE.LITERAL_BLOCK || style === SCALAR_STYLE.FOLDED_BLOCK) {
      if (event.indent === 0) throw new Unsupported('a block of text in YAML that is not indented');
      // Go gives a last line no line break that it does not have.
      const isCutOff =
        valueEnd === source.length && !source.endsWith('\n') && event.chomping !== CHOMPING_MODE.STRIP;
      const lastLine = source.slice(source.lastIndexOf('\n') + 1);
      const hasContent = /[^ ]/.test(lastLine) || (event.indent >= 0 && lastLine.length > event.indent);
      if (isCutOff && (hasContent || event.chomping === CHOMPING_MODE.KEEP)) return text.replace(/\n$/, '');
    }
    return text;
  }
}
