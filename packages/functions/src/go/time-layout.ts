import { type Civil, civilOf, fixedZone, type Moment, momentOf, UTC } from './time.ts';
import { Unsupported } from './unsupported.ts';

// A layout shows how one particular moment would be written: Mon Jan 2 15:04:05 MST 2006, at -0700.

export const RFC3339 = '2006-01-02T15:04:05Z07:00';
export const RFC3339_NANO = '2006-01-02T15:04:05.999999999Z07:00';

export const MONTHS =
  'January February March April May June July August September October November December'.split(' ');
export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

const ELEMENT =
  /(January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|0[1-6]|002|15|2006|_2(?!006)|__2|[1-5]|PM|pm|[-Z]07(?:0000|:00:00|00|:00)?|[.,](?:0+|9+)(?!\d))/;

type Shown = ReturnType<typeof civilOf>;
type Numeric = 'month' | 'day' | 'yearDay' | 'hour' | 'hour12' | 'minute' | 'second';

/** The field of each numeric element, and what may be read for it. An element is as wide as it is written. */
const NUMBERS = new Map<string, readonly [Numeric, RegExp]>([
  ['01', ['month', /\d\d/y]],
  ['1', ['month', /\d\d?/y]],
  ['02', ['day', /\d\d/y]],
  ['2', ['day', /\d\d?/y]],
  ['_2', ['day', / ?\d\d?/y]],
  ['002', ['yearDay', /\d{3}/y]],
  ['__2', ['yearDay', / {0,2}\d{1,3}/y]],
  ['15', ['hour', /\d\d?/y]],
  ['03', ['hour12', /\d\d/y]],
  ['3', ['hour12', /\d\d?/y]],
  ['04', ['minute', /\d\d/y]],
  ['4', ['minute', /\d\d?/y]],
  ['05', ['second', /\d\d/y]],
  ['5', ['second', /\d\d?/y]],
]);

const digits = (value: number, width: number) =>
  (value < 0 ? '-' : '') + String(Math.trunc(Math.abs(value))).padStart(width, '0');
const isFraction = (element = '') => /^[.,]/.test(element);
const nameFor = (element: string, name = '') => (element.length === 3 ? name.slice(0, 3) : name);

function formatOffset(element: string, offset: number): string {
  if (element[0] === 'Z' && offset === 0) return 'Z';
  const size = Math.abs(offset);
  const parts = [size / 3600, (size / 60) % 60, size % 60];
  return (offset <= -60 ? '-' : '+') + element.slice(1).replace(/\d\d/g, () => digits(parts.shift() ?? 0, 2));
}

function formatElement(element: string, shown: Shown): string {
  const [field] = NUMBERS.get(element) ?? [];
  if (field) {
    const value = field === 'hour12' ? shown.hour % 12 || 12 : shown[field];
    return String(value).padStart(element.length, element[0] === '_' ? ' ' : '0');
  }
  if (isFraction(element)) {
    const fraction = element[0] + digits(shown.nanosecond, 9).slice(0, element.length - 1);
    return element[1] === '9' ? fraction.replace(/[.,]?0*$/, '') : fraction;
  }
  if (element.startsWith('Jan')) return nameFor(element, MONTHS[shown.month - 1]);
  if (element.startsWith('Mon')) return nameFor(element, WEEKDAYS[shown.weekday]);
  switch (element) {
    case '2006':
      return digits(shown.year, 4);
    case '06':
      return digits(Math.max(shown.year, 0) % 100, 2);
    case 'PM':
      return shown.hour < 12 ? 'AM' : 'PM';
    case 'pm':
      return shown.hour < 12 ? 'am' : 'pm';
    case 'MST':
      return shown.zoneName() || formatOffset('-0700', shown.offset);
    default:
      return formatOffset(element, shown.offset);
  }
}

export function formatTime(moment: Moment, layout: string): string {
  const shown = civilOf(moment);
  return layout
    .split(ELEMENT)
    .map((part, index) => (index % 2 ? formatElement(part, shown) : part))
    .join('');
}

type Read = Partial<Civil & Record<Numeric | 'offset', number> & { isPm: boolean; zoneName: string }>;

/** A day is checked once its month is known. */
const RANGES: Partial<Record<Numeric, readonly [number, number]>> = {
  month: [1, 12],
  hour: [0, 23],
  hour12: [0, 12],
  minute: [0, 59],
  second: [0, 59],
};

const nanosecondsOf = (fraction: string) => Number(fraction.slice(1, 10).padEnd(9, '0'));

/** Reads a time off a text, one part of a layout after another. */
class TimeReader {
  readonly read: Read = {};
  isValid = true;
  #position = 0;

  constructor(private readonly text: string) {}

  get isAtEnd(): boolean {
    return this.#position === this.text.length;
  }

  /** Any number of spaces fits any other. */
  literal(literal: string): void {
    for (const [part] of literal.matchAll(/ +|[^ ]+/g)) {
      if (part[0] === ' ') this.#take(/ +|$/y);
      else if (this.text.startsWith(part, this.#position)) this.#position += part.length;
      else this.isValid = false;
    }
  }

  element(element: string, next: string | undefined): void {
    const { read } = this;
    const [field, pattern] = NUMBERS.get(element) ?? [];
    if (field && pattern) {
      const value = Number(this.#take(pattern));
      read[field] = value;
      const [least, most] = RANGES[field] ?? [0, Infinity];
      if (value < least || value > most) this.isValid = false;
      // A fraction may follow the seconds even where the layout has none.
      if (field === 'second' && !isFraction(next)) read.nanosecond = nanosecondsOf(this.#take(/[.,]\d+|/y));
    } else if (isFraction(element)) {
      const exact = new RegExp(`[.,]\\d{${element.length - 1}}`, 'y');
      read.nanosecond = nanosecondsOf(this.#take(element[1] === '0' ? exact : /[.,]\d+|/y));
    } else if (element.startsWith('Jan')) read.month = this.#name(element, MONTHS) + 1;
    else if (element.startsWith('Mon')) this.#name(element, WEEKDAYS);
    else if (element === '2006') read.year = Number(this.#take(/\d{4}/y));
    else if (element === '06') read.year = 1969 + ((Number(this.#take(/\d\d/y)) + 31) % 100);
    else if (element === 'PM') read.isPm = this.#take(/[AP]M/y) === 'PM';
    else if (element === 'pm') read.isPm = this.#take(/[ap]m/y) === 'pm';
    else if (element === 'MST') this.#zoneName();
    else this.#offset(element);
  }

  #name(element: string, names: readonly string[]): number {
    const choices = names.map((name) => nameFor(element, name).toLowerCase());
    return choices.indexOf(this.#take(new RegExp(choices.join('|'), 'iy')).toLowerCase());
  }

  #zoneName(): void {
    if (this.#take(/(?:GMT)?[+-]\d|/y))
      throw new Unsupported('reading a time zone that is named by its offset');
    this.read.zoneName = this.#take(/UTC|GMT|ChST|MeST|(?:WITA|[A-Z]{3,4}T|[A-Z]{3})(?![A-Z])/y);
  }

  #offset(element: string): void {
    const shape = element.slice(1).replace(/\d/g, '\\d');
    const text = this.#take(new RegExp(`${element[0] === 'Z' ? 'Z|' : ''}[+-]${shape}`, 'y'));
    const [hours = 0, minutes = 0, seconds = 0] = text.match(/\d\d/g)?.map(Number) ?? [];
    if (hours > 24 || minutes > 60 || seconds > 60) this.isValid = false;
    if (text === 'Z') this.read.zoneName = 'UTC';
    else this.read.offset = (text[0] === '-' ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#position;
    const [found] = pattern.exec(this.text) ?? [];
    if (found === undefined) this.isValid = false;
    this.#position += found?.length ?? 0;
    return found ?? '';
  }
}

/** Undefined if the text does not fit the layout, or names a day or an hour that there is not. */
export function parseTime(layout: string, text: string): Moment | undefined {
  const reader = new TimeReader(text);
  const parts = layout.split(ELEMENT);
  for (const [index, part] of parts.entries()) {
    if (index % 2) reader.element(part, parts[index + 2]);
    else reader.literal(part);
    if (!reader.isValid) return undefined;
  }
  return reader.isAtEnd ? momentFrom(reader.read) : undefined;
}

function momentFrom(read: Read): Moment | undefined {
  const {
    year = 0,
    yearDay,
    hour12,
    minute = 0,
    second = 0,
    nanosecond = 0,
    isPm,
    offset = 0,
    zoneName,
  } = read;
  let hour = read.hour ?? hour12 ?? 0;
  if (isPm && hour < 12) hour += 12;
  if (isPm === false && hour === 12) hour = 0;
  const date =
    yearDay === undefined ? { month: read.month ?? 1, day: read.day ?? 1 } : { month: 1, day: yearDay };
  const isUtc = zoneName === 'UTC' || (offset === 0 && !zoneName);
  const moment = momentOf(
    { year, ...date, hour, minute, second, nanosecond },
    isUtc ? UTC : fixedZone(zoneName ?? '', offset),
  );
  const shown = civilOf(moment);
  const hasCarried =
    shown.year !== year ||
    shown.month !== (read.month ?? shown.month) ||
    shown.day !== (read.day ?? shown.day);
  return hasCarried ? undefined : moment;
}
