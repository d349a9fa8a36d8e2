/**
 * Above zero if `a` is the later version, and NaN if there is no telling. Versions from etcd are numbers that only
 * grow, but an aggregated API may send any text, or none.
 */
export function compareVersions(a: string | undefined, b: string | undefined): number {
  if (!a || !b) return Number.NaN;
  if (a === b) return 0;
  if (!/^(0|[1-9]\d*)$/.test(a) || !/^(0|[1-9]\d*)$/.test(b)) return Number.NaN;
  return a.length - b.length || (a < b ? -1 : 1);
}
