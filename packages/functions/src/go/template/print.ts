import { type Bytes, decode, encode } from '../bytes.ts';
import { NO_VALUE } from '../complaints.ts';
import { sprintf } from '../sprintf.ts';
import { Unsupported } from '../unsupported.ts';
import { type Directive, Formattable, formatValue, goText, tryFormat } from '../verbs.ts';
import { joinWithinLimit, spend, spendOnItems } from './budget.ts';
import {
  bytesIn,
  Dict,
  Integer,
  isAbsent,
  kindOf,
  List,
  NamedString,
  Struct,
  Typed,
  typeOf,
  type Value,
} from './values.ts';

/** Formatting a float takes as long as this many steps. */
const STEPS_PER_FLOAT = 20;

/** `%v` */
export function show(value: Value): Bytes {
  if (typeof value === 'string') return value;
  if (isAbsent(value)) return '<nil>';
  spend(typeof value === 'number' ? STEPS_PER_FLOAT : 1);
  if (typeof value !== 'object') return goText(value);
  if (value instanceof List) return `[${joinWithinLimit(value.items.map(show), ' ')}]`;
  if (value instanceof Dict) {
    const pairs = value.ordered().map(([key, item]) => `${key}:${show(item)}`);
    return `map[${joinWithinLimit(pairs, ' ')}]`;
  }
  if (value instanceof Struct) return value.text() ?? `{${[...value.fields.values()].map(show).join(' ')}}`;
  return value.text() ?? String((value as Integer | NamedString).value);
}

/** What an action writes. */
export const printed = (value: Value): Bytes => (isAbsent(value) ? NO_VALUE : show(value));

/** Puts a space between two values of which neither is a string. */
export function sprint(values: readonly Value[]): Bytes {
  const isString = (index: number) => kindOf(values[index]) === 'string';
  return joinWithinLimit(
    values.map(
      (value, index) => (index === 0 || isString(index) || isString(index - 1) ? '' : ' ') + show(value),
    ),
    '',
  );
}

export function printf(format: Bytes, values: readonly Value[]): Bytes {
  spend(format.length);
  return encode(sprintf(decode(format), values.map(operandOf)));
}

const operandOf = (value: Value) => (isAbsent(value) ? null : new Operand(value));

const STRING_VERBS = new Set('vsqxX');

class Operand extends Formattable {
  readonly type: string;
  readonly integer: bigint | undefined;

  constructor(private readonly value: NonNullable<Value>) {
    super();
    this.type = typeOf(value);
    this.integer = value instanceof Integer ? value.value : undefined;
  }

  format(directive: Directive): string | undefined {
    const { value } = this;
    const { verb, goSyntax, width = 0, precision = 0 } = directive;
    spend(5);
    if (verb === 'w' && typeof value === 'object') throw this.#unsupported(directive);
    if (verb === 'w') return undefined;
    if (typeof value === 'number') spend(STEPS_PER_FLOAT * 5 + precision);
    if (typeof value === 'boolean' || typeof value === 'number') return tryFormat(value, directive);

    const text = this.#asString(directive);
    spendOnItems(width + (verb === 's' || verb === 'v' ? 0 : (text?.length ?? 0) * 4));
    if (text !== undefined) return tryFormat(decode(text), directive);
    if (value instanceof Integer) return this.#formatInteger(value, directive);
    if (verb === 'p') throw new Unsupported('%p, which prints an address');
    if (value instanceof List)
      return this.#enclose(
        value,
        value.items.map((item) => this.#item(item, directive)),
        goSyntax,
      );
    if (value instanceof Dict) {
      const pairs = value.ordered().map((pair) => pair.map((part) => this.#item(part, directive)).join(':'));
      return this.#enclose(value, pairs, goSyntax);
    }
    if (!(value instanceof Struct) || goSyntax || value.text() !== undefined)
      throw this.#unsupported(directive);
    const fields = [...value.fields].map(
      ([name, item]) => (directive.fieldNames ? `${name}:` : '') + this.#item(item, directive),
    );
    return `{${fields.join(' ')}}`;
  }

  #asString({ verb, goSyntax }: Directive): Bytes | undefined {
    const { value } = this;
    if (typeof value === 'string') return value;
    if (value instanceof NamedString) return value.value;
    if (!STRING_VERBS.has(verb) || goSyntax) return undefined;
    if (value instanceof Typed) return value.text();
    return verb === 'v' ? undefined : bytesIn(value);
  }

  #formatInteger(integer: Integer, directive: Directive): string | undefined {
    const isHex = directive.goSyntax && integer.kind.startsWith('uint');
    const text = tryFormat(
      integer.value,
      isHex ? { ...directive, verb: 'x', flags: `${directive.flags}#` } : directive,
    );
    if (text === undefined && integer.text() !== undefined) throw this.#unsupported(directive);
    return text;
  }

  #item(item: Value, directive: Directive): string {
    if (!isAbsent(item)) return formatValue(new Operand(item), directive);
    return directive.goSyntax ? 'interface {}(nil)' : '<nil>';
  }

  #enclose(collection: List | Dict, items: readonly string[], goSyntax?: boolean): string {
    if (!goSyntax) return `${collection instanceof Dict ? 'map' : ''}[${joinWithinLimit(items, ' ')}]`;
    const type = collection.type.replace(/^\[\]uint8$/, '[]byte');
    return collection.isNil ? `${type}(nil)` : `${type}{${joinWithinLimit(items, ', ')}}`;
  }

  #unsupported({ verb, goSyntax }: Directive): Unsupported {
    return new Unsupported(`%${goSyntax ? '#' : ''}${verb} for a value of type ${this.type}`);
  }
}
