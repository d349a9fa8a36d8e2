// Constraints are those of Masterminds' semver, as in Crossplane, or else a digest.
import { parseVersion, satisfies } from '@leafward/functions/versions';
import { isDigest } from '@leafward/xpkg/reference';

export type Version = Readonly<{ tag?: string; digest?: string }>;

const attempt = <Value>(work: () => Value): Value | undefined => {
  try {
    return work();
  } catch {
    return undefined;
  }
};

export const isConstraint = (constraint: string): boolean =>
  isDigest(constraint) || attempt(() => satisfies(constraint, '0.0.0')) !== undefined;

/** A tag that is no version, such as `latest`, fits nothing. */
export const fits = (constraint: string, { tag, digest }: Version): boolean =>
  isDigest(constraint) ? constraint === digest : !!tag && !!attempt(() => satisfies(constraint, tag));

/** A tag such as `v1` or `v1.2` moves, so it is never chosen. */
const COMPLETE = /^v?\d+\.\d+\.\d+([-+]|$)/;

export function highestFitting(tags: readonly string[], constraints: readonly string[]): string | undefined {
  return tags
    .filter((tag) => COMPLETE.test(tag) && constraints.every((constraint) => fits(constraint, { tag })))
    .sort((a, b) => parseVersion(b).compare(parseVersion(a)))[0];
}

/** Tags that a constraint suggests, for when no registry can be asked. */
export const tagsNamedIn = (constraint: string): string[] =>
  [...constraint.matchAll(/(\d+)(?:\.(\d+))?(?:\.(\d+))?/g), ['', '0']].flatMap(
    ([, major, minor = 0, patch = 0]) => {
      const exact = `v${major}.${minor}.${patch}`;
      return fits(constraint, { tag: exact }) ? exact : `v${major}.${minor}.${Number(patch) + 1}`;
    },
  );
