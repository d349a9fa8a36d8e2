import type { Bytes } from '../bytes.ts';
import { formatDuration, HOUR, MICROSECOND, MILLISECOND, MINUTE, roundTo, SECOND } from '../duration.ts';
import { clampToInt64 } from '../strconv.ts';
import { civilOf, floorDivide, type Moment, momentOf, UTC, ZERO_TIME } from '../time.ts';
import { formatTime, MONTHS, RFC3339_NANO, WEEKDAYS } from '../time-layout.ts';
import { Unsupported } from '../unsupported.ts';
import { spend } from './budget.ts';
import { type Func, fn, INT, integerParameter, parameter, STRING } from './signature.ts';
import { Integer, int, int64, Struct, type Value } from './values.ts';

// The types of Go's time package, with the methods that templates call.

type Methods<T> = ReadonlyMap<string, (self: T) => Func>;

const getter =
  <T>(get: (self: T) => Value) =>
  (self: T) =>
    fn([], () => get(self));

const DURATION = integerParameter('time.Duration');
export const TIME = parameter('time.Time', (value) =>
  value instanceof Time && value.type === 'time.Time' ? value.moment : undefined,
);

/** Looking up a time zone takes as long as this many steps. */
export const STEPS_PER_TIME = 200;

export function layOut(moment: Moment, layout: Bytes): Bytes {
  spend(STEPS_PER_TIME + layout.length * 4);
  return formatTime(moment, layout);
}

/** A month or a day of the week. */
class Enumerated extends Integer {
  constructor(
    value: number,
    type: string,
    private readonly name = '',
  ) {
    super(BigInt(value), type, 'int');
  }

  override text(): Bytes {
    return this.name;
  }

  override method(name: string): Func | undefined {
    return name === 'String' ? fn([], () => this.name) : undefined;
  }
}

export class Duration extends Integer {
  constructor(nanoseconds: bigint) {
    super(clampToInt64(nanoseconds), 'time.Duration', 'int64');
  }

  override text(): Bytes {
    return formatDuration(this.value);
  }

  override method(name: string): Func | undefined {
    return DURATION_METHODS.get(name)?.(this.value);
  }
}

const inFractionsOf = (unit: bigint) =>
  getter((it: bigint) => Number(it / unit) + Number(it % unit) / Number(unit));

const DURATION_METHODS: Methods<bigint> = new Map(
  Object.entries({
    String: getter(formatDuration),
    Hours: inFractionsOf(HOUR),
    Minutes: inFractionsOf(MINUTE),
    Seconds: inFractionsOf(SECOND),
    Milliseconds: getter((it: bigint) => int64(it / MILLISECOND)),
    Microseconds: getter((it: bigint) => int64(it / MICROSECOND)),
    Nanoseconds: getter(int64),
    Abs: getter((it: bigint) => new Duration(it < 0n ? -it : it)),
    Round: (it: bigint) => fn([DURATION], (unit) => new Duration(roundTo(it, unit))),
    Truncate: (it: bigint) => fn([DURATION], (unit) => new Duration(unit > 0n ? it - (it % unit) : it)),
  }),
);

export class Time extends Struct {
  readonly type: string = 'time.Time';

  constructor(readonly moment: Moment) {
    super();
  }

  override text(): Bytes {
    return layOut(this.moment, '2006-01-02 15:04:05.999999999 -0700 MST');
  }

  marshal(_format: 'json' | 'yaml'): Value {
    const text = layOut(this.moment, RFC3339_NANO);
    if (!/^\d{4}-/.test(text)) throw new Unsupported('writing a year before 0 or after 9999 as JSON or YAML');
    return text;
  }

  override method(name: string): Func | undefined {
    spend(STEPS_PER_TIME);
    return TIME_METHODS.get(name)?.(this.moment);
  }
}

export const later = ({ unix, zone }: Moment, duration: bigint): Time =>
  new Time({ unix: unix + duration, zone });

const shown = (field: 'year' | 'day' | 'hour' | 'minute' | 'second' | 'nanosecond' | 'yearDay') =>
  getter((it: Moment) => int(civilOf(it)[field]));
const since1970 = (unit: bigint) => getter((it: Moment) => int64(floorDivide(it.unix, unit)));
const against = (compare: (difference: bigint) => Value) => (it: Moment) =>
  fn([TIME], (other) => compare(it.unix - other.unix));
/** Multiples are counted from the zero time. */
const toMultiple = (round: (sinceZero: bigint, unit: bigint) => bigint) => (it: Moment) =>
  fn([DURATION], (unit) =>
    unit > 0n ? later({ ...ZERO_TIME, zone: it.zone }, round(it.unix - ZERO_TIME.unix, unit)) : new Time(it),
  );
const inUtc = getter(({ unix }: Moment) => new Time({ unix, zone: UTC }));

const TIME_METHODS: Methods<Moment> = new Map(
  Object.entries({
    String: getter((it: Moment) => new Time(it).text()),
    Format: (it: Moment) => fn([STRING], (layout) => layOut(it, layout)),
    IsZero: getter((it: Moment) => it.unix === ZERO_TIME.unix),
    UTC: inUtc,
    Local: inUtc,
    Unix: since1970(SECOND),
    UnixMilli: since1970(MILLISECOND),
    UnixMicro: since1970(MICROSECOND),
    UnixNano: since1970(1n),
    Year: shown('year'),
    Month: getter((it: Moment) => {
      const { month } = civilOf(it);
      return new Enumerated(month, 'time.Month', MONTHS[month - 1]);
    }),
    Weekday: getter((it: Moment) => {
      const { weekday } = civilOf(it);
      return new Enumerated(weekday, 'time.Weekday', WEEKDAYS[weekday]);
    }),
    Day: shown('day'),
    YearDay: shown('yearDay'),
    Hour: shown('hour'),
    Minute: shown('minute'),
    Second: shown('second'),
    Nanosecond: shown('nanosecond'),
    Before: against((difference) => difference < 0n),
    After: against((difference) => difference > 0n),
    Equal: against((difference) => difference === 0n),
    Compare: against((difference) => int(Math.sign(Number(difference)))),
    Sub: against((difference) => new Duration(difference)),
    Add: (it: Moment) => fn([DURATION], (duration) => later(it, duration)),
    AddDate: (it: Moment) =>
      fn([INT, INT, INT], (years, months, days) => {
        const { year, month, day, ...clock } = civilOf(it);
        return new Time(
          momentOf({ ...clock, year: year + years, month: month + months, day: day + days }, it.zone),
        );
      }),
    Truncate: toMultiple((sinceZero, unit) => floorDivide(sinceZero, unit) * unit),
    Round: toMultiple((sinceZero, unit) => floorDivide(sinceZero + unit / 2n, unit) * unit),
  }),
);
