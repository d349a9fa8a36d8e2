import parseDuration from 'parse-duration';
import * as z from 'zod';
import { ANNOTATION, annotationOf, isCauseKey, type Manifest } from '../objects/index.ts';
import { deletePolicy } from './fields.ts';
import { didYouMean } from './spelling.ts';

const flag = z.enum(['true', 'false']);
const duration = z.string().regex(/^(\d+(\.\d+)?(ms|s|m|h|d))+$/, 'expected a duration such as 24h or 90m');

/** The values that each annotation takes. The other keys of `ANNOTATION` take any text. */
const VALUES: Readonly<Record<string, z.ZodType>> = {
  [ANNOTATION.allowOrphan]: flag,
  [ANNOTATION.argocdTree]: flag,
  [ANNOTATION.deleteGrace]: duration,
  [ANNOTATION.deleteStrategy]: z.enum(['Blocking', 'Cascading']),
  [ANNOTATION.enforcedDeletePolicy]: deletePolicy,
  [ANNOTATION.inferOrder]: flag,
  [ANNOTATION.onOwnerDelete]: z.enum(['Delete', 'Release']),
  [ANNOTATION.protectByDefault]: flag,
  [ANNOTATION.protected]: flag,
};

const PREFIX = 'leafward.dev/';
const KNOWN = new Set<string>(Object.values(ANNOTATION));
const NAMES = [...KNOWN].flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));

/** Unknown `leafward.dev/` annotations and bad values, one message each. */
export function annotationProblems(object: Manifest): string[] {
  return Object.entries(object.metadata.annotations ?? {}).flatMap(([key, value]) => {
    if (!key.startsWith(PREFIX) || isCauseKey(key)) return [];
    const cause = KNOWN.has(key)
      ? VALUES[key]?.safeParse(value).error?.issues[0]?.message
      : `unknown key${didYouMean(key.slice(PREFIX.length), NAMES)}`;
    return cause ? [`metadata.annotations[${key}]: ${cause}`] : [];
  });
}

/** In milliseconds. A bad value reads as a grace without end, never as none. */
export function deleteGraceOf(xrd: Manifest): number | undefined {
  const text = annotationOf(xrd, ANNOTATION.deleteGrace);
  if (text === undefined) return undefined;
  return (duration.safeParse(text).success ? parseDuration(text) : null) ?? Number.POSITIVE_INFINITY;
}
