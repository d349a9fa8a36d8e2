import { Fault } from '../../fault.ts';
import type { Bytes } from '../bytes.ts';
import { formatDuration, HOUR, MINUTE, parseDuration, roundTo, SECOND } from '../duration.ts';
import { clampToInt64, parseInteger } from '../strconv.ts';
import { spend } from '../template/budget.ts';
import type { Run } from '../template/run.ts';
import { ANY, fn, type Library, STRING } from '../template/signature.ts';
import { later, layOut, STEPS_PER_TIME, TIME, Time } from '../template/times.ts';
import { Integer, typeOf, type Value } from '../template/values.ts';
import { floorDivide, UTC, ZERO_TIME, zoneNamed } from '../time.ts';
import { parseTime } from '../time-layout.ts';

const isTime = (value: Value): value is Time => typeOf(value) === 'time.Time';
const int64In = (value: Value) =>
  value instanceof Integer && value.type === 'int64' ? value.value : undefined;

/** A time, or seconds since 1970. Anything else, a string too, stands for the present. */
function unixOf(value: Value, { host }: Run): bigint {
  if (isTime(value)) return value.moment.unix;
  return value instanceof Integer && ['int', 'int64'].includes(value.type)
    ? value.value * SECOND
    : host.now();
}

function dateInZone(layout: Bytes, value: Value, zone: Bytes, run: Run): Bytes {
  if (zone !== 'UTC') spend(STEPS_PER_TIME * 5);
  return layOut({ unix: unixOf(value, run), zone: zoneNamed(zone) }, layout);
}

function parsed(layout: Bytes, text: Bytes) {
  spend(STEPS_PER_TIME + layout.length * 8);
  return parseTime(layout, text);
}

function durationIn(text: Bytes): bigint | undefined {
  spend(text.length * 4);
  return parseDuration(text);
}

function required<T>(value: T | undefined, fault: string): T {
  if (value === undefined) throw new Fault(fault);
  return value;
}

const DAY = 24n * HOUR;
const UNITS = Object.entries({ y: 365n * DAY, mo: 30n * DAY, d: DAY, h: HOUR, m: MINUTE, s: SECOND });

/** Only the largest unit that it exceeds, rounded down. */
function roughly(value: Value, { host }: Run): Bytes {
  let duration = typeof value === 'string' ? durationIn(value) : int64In(value);
  if (isTime(value)) duration = clampToInt64(host.now() - value.moment.unix);
  const size = duration && duration < 0n ? -duration : (duration ?? 0n);
  const [name, unit] = UNITS.find(([, length]) => size > length) ?? [];
  return unit ? `${size / unit}${name}` : '0s';
}

const inZone = fn([STRING, ANY, STRING], dateInZone);
const dateModify = fn([STRING, TIME], (change, moment) => later(moment, durationIn(change) ?? 0n));
const mustDateModify = fn([STRING, TIME], (change, moment) =>
  later(moment, required(durationIn(change), 'the duration is not valid')),
);

export const DATES: Library = {
  now: fn([], ({ host }) => new Time({ unix: host.now(), zone: UTC })),
  ago: fn([ANY], (value, run) =>
    formatDuration(clampToInt64(roundTo(clampToInt64(run.host.now() - unixOf(value, run)), SECOND))),
  ),
  date: fn([STRING, ANY], (layout, value, run) => dateInZone(layout, value, 'UTC', run)),
  dateInZone: inZone,
  date_in_zone: inZone,
  htmlDate: fn([ANY], (value, run) => dateInZone('2006-01-02', value, 'UTC', run)),
  htmlDateInZone: fn([ANY, STRING], (value, zone, run) => dateInZone('2006-01-02', value, zone, run)),
  unixEpoch: fn([TIME], ({ unix }) => String(floorDivide(unix, SECOND))),
  toDate: fn([STRING, STRING], (layout, text) => new Time(parsed(layout, text) ?? ZERO_TIME)),
  mustToDate: fn(
    [STRING, STRING],
    (layout, text) => new Time(required(parsed(layout, text), 'the text does not fit the layout')),
  ),
  ...{ dateModify, date_modify: dateModify, mustDateModify, must_date_modify: mustDateModify },
  duration: fn([ANY], (value) => {
    const seconds = typeof value === 'string' ? parseInteger(value) : int64In(value);
    return formatDuration(BigInt.asIntN(64, clampToInt64(seconds ?? 0n) * SECOND));
  }),
  durationRound: fn([ANY], roughly),
};
