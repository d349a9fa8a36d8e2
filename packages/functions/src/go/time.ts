import { once } from '@leafward/model';
import { SECOND } from './duration.ts';
import { Unsupported } from './unsupported.ts';

/** Both take seconds since 1970. An offset is in seconds east of Greenwich. */
export type Zone = Readonly<{ offsetAt(seconds: number): number; nameAt(seconds: number): string }>;

/** `unix` is nanoseconds since 1970. */
export type Moment = Readonly<{ unix: bigint; zone: Zone }>;

/** What a calendar and a clock show. January is month 1. */
export type Civil = Record<'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'nanosecond', number>;

export const fixedZone = (name: string, offset: number): Zone => ({
  offsetAt: () => offset,
  nameAt: () => name,
});

/** It is also the local zone, as in the real function's pod, so that every machine renders the same. */
export const UTC = fixedZone('UTC', 0);
export const ZERO_TIME: Moment = { unix: -62_135_596_800n * SECOND, zone: UTC };

export const floorDivide = (value: bigint, unit: bigint): bigint =>
  value / unit - (value % unit < 0n ? 1n : 0n);

function checked(date: Date): Date {
  if (Number.isNaN(date.getTime())) throw new Unsupported('dates that are over 270,000 years away');
  return date;
}

const DAY_MS = 86_400_000;

export function civilOf({ unix, zone }: Moment) {
  const seconds = floorDivide(unix, SECOND);
  const offset = zone.offsetAt(Number(seconds));
  const date = checked(new Date((Number(seconds) + offset) * 1000));
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    nanosecond: Number(unix - seconds * SECOND),
    weekday: date.getUTCDay(),
    yearDay: (date.getTime() - new Date(date).setUTCMonth(0, 1)) / DAY_MS + 1,
    offset,
    zoneName: () => zone.nameAt(Number(seconds)),
  };
}

/** A field past its range carries over: the 32nd of January is the 1st of February. */
export function momentOf({ year, month, day, hour, minute, second, nanosecond }: Civil, zone: Zone): Moment {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  date.setUTCHours(hour, minute, second);
  const shown = checked(date).getTime() / 1000;
  const seconds = shown - zone.offsetAt(shown - zone.offsetAt(shown));
  return { unix: BigInt(seconds) * SECOND + BigInt(nanosecond), zone };
}

const zones = new Map<string, Zone>();

/** A zone of the IANA database, such as `Europe/Berlin`. Any other name gives UTC, as it does in Sprig. */
export function zoneNamed(name: string): Zone {
  const known = zones.get(name);
  if (known || ['', 'UTC', 'Local'].includes(name)) return known ?? UTC;
  let canonical: string;
  try {
    canonical = new Intl.DateTimeFormat('en-US', { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    return UTC;
  }
  // JavaScript also takes names in any case, offsets, and abbreviations such as PST. Go takes none of them.
  const isMiscased = canonical !== name && canonical.toLowerCase() === name.toLowerCase();
  const isAbbreviation = /^(?!CET|EET|EST|GMT|HST|MET|MST|PRC|RO[CK]|UCT|WET)[A-Z]{3}$/.test(name);
  if (isMiscased || isAbbreviation || !/^[A-Z]/.test(name)) return UTC;
  return once(zones, name, () => namedZone(name));
}

function namedZone(timeZone: string): Zone {
  const namer = (locale: string, timeZoneName: 'short' | 'longOffset') => {
    const format = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName });
    return (seconds: number) =>
      format.formatToParts(checked(new Date(seconds * 1000))).find(({ type }) => type === 'timeZoneName')
        ?.value ?? '';
  };
  const [offsetText, american, european] = [
    namer('en-US', 'longOffset'),
    namer('en-US', 'short'),
    namer('en-GB', 'short'),
  ];
  return {
    offsetAt(seconds) {
      const [, sign, hours = 0, minutes = 0, rest = 0] =
        /([+-])(\d+):(\d+)(?::(\d+))?/.exec(offsetText(seconds)) ?? [];
      return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(rest));
    },
    nameAt(seconds) {
      // These are the abbreviations on which JavaScript's data and Go's agree.
      const name = [american(seconds), european(seconds)].find((it) =>
        /^(?:[ECMP][SD]T|[WCE]ES?T|BST|GMT|UTC)$/.test(it),
      );
      if (!name || seconds < 0)
        throw new Unsupported('abbreviations of time zones outside Europe and North America');
      return name;
    },
  };
}
