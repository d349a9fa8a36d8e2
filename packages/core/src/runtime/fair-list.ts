/** Keys waiting in lanes that take turns, so that a long lane does not delay a short one. */
export class FairList {
  readonly #lanes = new Map<string, Set<string>>();
  readonly #laneByKey = new Map<string, string>();

  get size(): number {
    return this.#laneByKey.size;
  }

  has(key: string): boolean {
    return this.#laneByKey.has(key);
  }

  add(key: string, lane: string): void {
    if (this.has(key)) return;
    this.#laneByKey.set(key, lane);
    this.#lanes.set(lane, (this.#lanes.get(lane) ?? new Set()).add(key));
  }

  delete(key: string): void {
    const lane = this.#laneByKey.get(key);
    if (lane === undefined) return;
    this.#laneByKey.delete(key);
    const keys = this.#lanes.get(lane);
    keys?.delete(key);
    if (keys?.size === 0) this.#lanes.delete(lane);
  }

  take(): string | undefined {
    for (const [lane, keys] of this.#lanes) {
      const [key = ''] = keys;
      this.#lanes.delete(lane);
      this.#lanes.set(lane, keys);
      this.delete(key);
      return key;
    }
    return undefined;
  }
}
