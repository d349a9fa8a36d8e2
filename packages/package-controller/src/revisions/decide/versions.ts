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

/** The lowest tags that a constraint suggests, for when no registry can be asked. */
export function tagsNamedIn(constraint: string): string[] {
  const named = [...(constraint.match(/\d+(\.\d+){0,2}/g) ?? []), '0'];
  return named.flatMap((text) => {
    const [major = 0, minor = 0, patch = 0] = text.split('.').map(Number);
    const nearby = [
      [major, minor, patch],
      [major, minor, patch + 1],
      [major, minor + 1, 0],
      [major + 1, 0, 0],
    ];
    return nearby.map((parts) => `v${parts.join('.')}`).find((tag) => fits(constraint, { tag })) ?? [];
  });
}
