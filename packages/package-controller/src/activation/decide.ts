import { digArray, isDeleting, isPaused, type Manifest } from '@leafward/model';

const PIECE = /\\(.)|\[(\^?)((?:\\.|[^\\\]])+)\]|(.)/gs;

/** Go's `filepath.Match`, for names without a slash. A malformed pattern matches nothing. */
export function matchesGlob(pattern: string, name: string): boolean {
  // The ends of the name's prefixes that the pattern so far matches. A regular expression could take exponential time.
  let ends = [0];
  for (const [, escaped, negation, members, sign] of pattern.matchAll(PIECE)) {
    const [first] = ends;
    if (first === undefined || sign === '[' || sign === '\\') return false;
    if (sign === '*') {
      ends = Array.from({ length: name.length - first + 1 }, (_, offset) => first + offset);
      continue;
    }
    const ranges = [...(members ?? '').matchAll(/\\?(.)(?:-\\?(.))?/gs)];
    const accepts = (found: string) =>
      members === undefined
        ? sign === '?' || found === (escaped ?? sign)
        : ranges.some(([, low = '', high = low]) => low <= found && found <= high) === !negation;
    ends = ends.flatMap((end) => (end < name.length && accepts(name.charAt(end)) ? [end + 1] : []));
  }
  return ends.includes(name.length);
}

export const activates = (policy: Manifest, name: string): boolean =>
  !isDeleting(policy) &&
  !isPaused(policy) &&
  digArray(policy, 'spec', 'activate').some((pattern) => matchesGlob(String(pattern), name));
