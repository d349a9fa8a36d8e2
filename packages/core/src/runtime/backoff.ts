/** 50 ms, doubling up to `maxMs`, less up to a fifth so that failures that began together drift apart. */
export const backoffMs = (failures: number, maxMs: number): number =>
  Math.min(50 * 2 ** failures, maxMs) * (1 - Math.random() / 5);
