import { compareText } from '../../values.ts';
import { type Bytes, toUtf8 } from '../bytes.ts';
import { fitsInt64 } from '../strconv.ts';
import { spend, spendOnBytes, spendOnItems } from './budget.ts';
import type { Func } from './signature.ts';

/**
 * What a template works with. A number is a float64. `null` is a nil that a map or a list holds, and `undefined`
 * is no value at all, such as a missing key: a field of the first is an error, and one of the second is not.
 * None of these is a plain JavaScript object, so no name in a template can reach a prototype.
 */
export type Value = undefined | null | boolean | number | Bytes | List | Dict | Typed;

export const ANY_TYPE = 'interface {}';

/** A value of a Go type that has a name, and perhaps fields and methods. */
export abstract class Typed {
  abstract readonly type: string;
  abstract readonly kind: string;

  /** What its `String` method gives, if it has one. */
  text(): Bytes | undefined {
    return undefined;
  }

  method(_name: string): Func | undefined {
    return undefined;
  }
}

/** Templates can tell `int`, which their literals are, from `int64`, which a request's whole numbers are. */
export class Integer extends Typed {
  constructor(
    readonly value: bigint,
    readonly type: string,
    readonly kind = type,
  ) {
    super();
  }
}

export const int = (value: bigint | number): Integer => new Integer(BigInt(value), 'int');
/** Wraps around, as Go's arithmetic does. */
export const int64 = (value: bigint): Integer => new Integer(BigInt.asIntN(64, value), 'int64');

/** Such as a condition's status. It compares with strings, but a function that wants a string refuses it. */
export class NamedString extends Typed {
  readonly kind = 'string';

  constructor(
    readonly value: Bytes,
    readonly type: string,
  ) {
    super();
  }
}

export abstract class Struct extends Typed {
  readonly kind: string = 'struct';
  /** The exported ones, in their order. */
  readonly fields: ReadonlyMap<string, Value> = new Map();

  /** What stands for it in JSON or YAML. */
  abstract marshal(format: 'json' | 'yaml'): Value;
}

export class List {
  readonly kind = 'slice';

  constructor(
    readonly items: Value[],
    readonly itemType = ANY_TYPE,
    /** It is empty too, but is `null` in JSON. */
    readonly isNil = false,
  ) {
    spendOnItems(items.length);
  }

  get type(): string {
    return `[]${this.itemType}`;
  }
}

export const nilList = (itemType = ANY_TYPE): List => new List([], itemType, true);
export const strings = (items: Bytes[]): List => new List(items, 'string');
export const byteList = (bytes: Uint8Array): List =>
  new List(
    Array.from(bytes, (byte) => new Integer(BigInt(byte), 'uint8')),
    'uint8',
  );

/** The contents of a `[]byte`, or undefined for any other value. */
export function bytesIn(value: Value): Bytes | undefined {
  if (!(value instanceof List && value.itemType === 'uint8')) return undefined;
  spend(value.items.length);
  return value.items.map((item) => String.fromCharCode(Number((item as Integer).value))).join('');
}

/** A map whose keys are strings. */
export class Dict {
  readonly kind = 'map';

  constructor(
    protected known?: Map<Bytes, Value>,
    readonly itemType = ANY_TYPE,
    readonly isNil = false,
  ) {}

  get type(): string {
    return `map[string]${this.itemType}`;
  }

  get entries(): Map<Bytes, Value> {
    this.known ??= new Map();
    return this.known;
  }

  /** In the order in which Go ranges over it and prints it. */
  ordered(): [Bytes, Value][] {
    spend(this.entries.size * 2);
    return [...this.entries].sort(([a], [b]) => compareBytes(a, b));
  }
}

/** Copies an object when it is first read, since a template reads little of a request and may change it. */
export class JsonDict extends Dict {
  constructor(
    readonly json: object,
    private readonly typeNumber: (value: number) => Value,
  ) {
    super();
  }

  get isUnread(): boolean {
    return this.known === undefined;
  }

  override get entries(): Map<Bytes, Value> {
    if (this.known) return this.known;
    const entries = new Map<Bytes, Value>();
    for (const [key, item] of Object.entries(this.json))
      if (item !== undefined) entries.set(toUtf8(key), fromJson(item, this.typeNumber));
    spend(entries.size);
    this.known = entries;
    return entries;
  }
}

/** A struct on its way to JSON or YAML, whose fields keep their order. */
export class Fields extends Dict {
  override ordered(): [Bytes, Value][] {
    return [...this.entries];
  }
}

export function dictOf(entries: Iterable<readonly [Bytes, Value]>, itemType = ANY_TYPE): Dict {
  const map = new Map(entries);
  spend(map.size);
  return new Dict(map, itemType);
}

export const nilDict = (itemType = ANY_TYPE): Dict => new Dict(new Map(), itemType, true);

/** What a map gives for a key that it lacks. */
export function zeroItemOf({ itemType }: Dict): Value {
  if (itemType === ANY_TYPE) return null;
  return itemType === 'string' ? '' : nilList(itemType.slice('[]'.length));
}

export function compareBytes(a: Bytes, b: Bytes): number {
  spendOnBytes(Math.min(a.length, b.length));
  return compareText(a, b);
}

/** As Kubernetes' decoder types a number: an int64 if it is whole and fits. */
export function kubernetesNumber(value: number): Value {
  if (Number.isSafeInteger(value)) return new Integer(BigInt(value), 'int64');
  // It is read from text, which has the fewest digits that identify it.
  const whole = Number.isInteger(value) && Math.abs(value) < 1e21 ? BigInt(String(value)) : undefined;
  return whole !== undefined && fitsInt64(whole) ? int64(whole) : value;
}

export function fromJson(json: unknown, typeNumber: (value: number) => Value = kubernetesNumber): Value {
  if (typeof json === 'string') return toUtf8(json);
  if (typeof json === 'number') return typeNumber(json);
  if (typeof json === 'boolean') return json;
  if (typeof json !== 'object' || json === null) return null;
  if (Array.isArray(json)) return new List(json.map((item) => fromJson(item, typeNumber)));
  return new JsonDict(json, typeNumber);
}

export const isAbsent = (value: Value): value is null | undefined => value === null || value === undefined;

export function typeOf(value: Value): string {
  if (isAbsent(value)) return '<nil>';
  return typeof value === 'object' ? value.type : kindOf(value);
}

export function kindOf(value: Value): string {
  if (isAbsent(value)) return 'invalid';
  if (typeof value === 'object') return value.kind;
  if (typeof value === 'string') return 'string';
  return typeof value === 'number' ? 'float64' : 'bool';
}

/** Nothing, zero, false and whatever is empty are not. */
export function isTruthy(value: Value): boolean {
  if (typeof value === 'number') return value !== 0;
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (value instanceof List) return value.items.length > 0;
  if (value instanceof Dict) return value.entries.size > 0;
  return value instanceof Integer || value instanceof NamedString ? Boolean(value.value) : true;
}

/** The types must be the same throughout, so the literal 1 is not a request's 1. */
export function deepEqual(a: Value, b: Value): boolean {
  spendOnItems(1);
  if (typeof a === 'string' && typeof b === 'string') return compareBytes(a, b) === 0;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || a === b)
    return (a ?? null) === (b ?? null);
  if (a.type !== b.type) return false;
  if (a instanceof List && b instanceof List) {
    const isAlike = a.isNil === b.isNil && a.items.length === b.items.length;
    return isAlike && a.items.every((item, index) => deepEqual(item, b.items[index]));
  }
  if (a instanceof Dict && b instanceof Dict) return a.isNil === b.isNil && sameEntries(a.entries, b.entries);
  if (a instanceof Struct && b instanceof Struct)
    return a.text() === b.text() && sameEntries(a.fields, b.fields);
  return 'value' in a && 'value' in b && a.value === b.value;
}

function sameEntries(a: ReadonlyMap<Bytes, Value>, b: ReadonlyMap<Bytes, Value>): boolean {
  if (a.size !== b.size) return false;
  for (const [key, item] of a) if (!b.has(key) || !deepEqual(item, b.get(key))) return false;
  return true;
}
