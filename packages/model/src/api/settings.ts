import parseDuration from 'parse-duration';
import * as z from 'zod';
import {
  ANNOTATION,
  annotationOf,
  isCauseKey,
  KEY_PREFIX,
  type Manifest,
  SETTINGS,
  type SettingRow,
} from '../objects/index.ts';
import { didYouMean } from './spelling.ts';

const duration = z.string().regex(/^(\d+(\.\d+)?(ms|s|m|h|d))+$/, 'expected a duration such as 24h or 90m');

function schemaOf({ value }: SettingRow): z.ZodType {
  if (value === 'duration') return duration;
  return 'example' in value ? z.string() : z.enum(value);
}

const VALUES = new Map(Object.values(SETTINGS).map((row) => [KEY_PREFIX + row.name, schemaOf(row)]));
const KNOWN = new Set<string>(Object.values(ANNOTATION));
const NAMES = [...KNOWN].flatMap((key) => (key.startsWith(KEY_PREFIX) ? key.slice(KEY_PREFIX.length) : []));

/** Unknown `leafward.dev/` annotations and bad values, one message each. */
export function annotationProblems(object: Manifest): string[] {
  return Object.entries(object.metadata.annotations ?? {}).flatMap(([key, value]) => {
    if (!key.startsWith(KEY_PREFIX) || isCauseKey(key)) return [];
    const cause = KNOWN.has(key)
      ? VALUES.get(key)?.safeParse(value).error?.issues[0]?.message
      : `unknown key${didYouMean(key.slice(KEY_PREFIX.length), NAMES)}`;
    return cause ? [`metadata.annotations[${key}]: ${cause}`] : [];
  });
}

/** In milliseconds. A bad value reads as a grace without end, never as none. */
export function deleteGraceOf(xrd: Manifest): number | undefined {
  const text = annotationOf(xrd, ANNOTATION.deleteGrace);
  if (text === undefined) return undefined;
  return (duration.safeParse(text).success ? parseDuration(text) : null) ?? Number.POSITIVE_INFINITY;
}
