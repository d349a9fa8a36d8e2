import { type Client, managersOf } from '@leafward/core';
import { COMPOSED_MANAGER, digString, isOwned, type KubeObject } from '@leafward/model';
import QuickLru from 'quick-lru';
import { createdAt } from './decide.ts';

/** A create stamps its manager a moment before the object, and both in whole seconds. */
const STAMP_SKEW_MS = 1_000;

/** Tells what a composite made in this cluster from what a backup may have brought. */
export class Origins {
  readonly #composedHere = new QuickLru<string, boolean>({ maxSize: 2_000 });

  constructor(private readonly client: Client) {
    // A create that was under way can land after its owner has gone.
    client.created$.subscribe(
      (object) => isOwned(object) && this.#composedHere.set(object.metadata.uid, true),
    );
  }

  /**
   * Only a live composite applies under its manager. A backup tool writes under its own name, or brings the old
   * entries along, which are then older than the object.
   */
  async wasComposedHere(object: KubeObject): Promise<boolean> {
    const isProof = (entry: unknown) =>
      digString(entry, 'manager')?.startsWith(COMPOSED_MANAGER) &&
      Date.parse(digString(entry, 'time') ?? '') >= createdAt(object) - STAMP_SKEW_MS;
    const { uid } = object.metadata;
    if (!this.#composedHere.has(uid)) {
      const managers = await managersOf(this.client, object);
      this.#composedHere.set(uid, this.#composedHere.get(uid) ?? managers.some(isProof));
    }
    return this.#composedHere.get(uid) === true;
  }
}
