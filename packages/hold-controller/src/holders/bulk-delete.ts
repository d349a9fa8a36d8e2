import type { KubeObject } from '@leafward/model';

/** How long a deleted Usage or guard waits to see whether the rest of the same bulk delete follows it. */
const TOGETHER_MS = 3_000;

/** `deletionTimestamp` is cut to whole seconds, and comes from another clock. */
export const msUntilAlone = ({ metadata }: KubeObject): number => {
  const left = Date.parse(metadata.deletionTimestamp ?? '') + TOGETHER_MS - Date.now();
  return left > 0 && left <= 2 * TOGETHER_MS ? left : 0;
};
