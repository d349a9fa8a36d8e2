import { once } from '@leafward/model';

/** The variables that are in scope, each with a slot of its own. An inner one hides an outer one of its name. */
export class Variables {
  readonly #names: string[] = [];
  readonly #slots = new Map<string, number[]>();

  constructor() {
    this.declare('$');
  }

  declare(name: string): number {
    const slot = this.#names.push(name) - 1;
    once(this.#slots, name, (): number[] => []).push(slot);
    return slot;
  }

  slotOf(name: string): number | undefined {
    return this.#slots.get(name)?.at(-1);
  }

  /** Those that `work` declares end with it. */
  block<T>(work: () => T): T {
    const known = this.#names.length;
    const result = work();
    for (const name of this.#names.splice(known)) this.#slots.get(name)?.pop();
    return result;
  }
}
