import { type Client, managersOf } from '@leafward/core';
import { COMPOSED_MANAGER, digString, isOwned, type KubeObject } from '@leafward/model';
import QuickLru from 'quick-lru';

/** How long a restore from backup may take to bring an owner back after its resources. */
const GRACE_MS = 60 * 60_000;
/** A create stamps its manager a moment before the object, and both in whole seconds. */
const STAMP_SKEW_MS = 1_000;

const createdAt = ({ metadata }: KubeObject) => Date.parse(metadata.creationTimestamp ?? '');

/** Tells an object whose owner has gone from one whose owner is yet to come. In doubt, it is yet to come. */
export class RestoreGrace {
  readonly #startedAt = Date.now();
  readonly #composedHere = new QuickLru<string, boolean>({ maxSize: 2_000 });

  constructor(private readonly client: Client) {
    // A create that was under way can land after its owner has gone.
    client.created$.subscribe(
      (object) => isOwned(object) && this.#composedHere.set(object.metadata.uid, true),
    );
  }

  /** Above zero while the object has to be left alone. `ownerLeftAt` is for an owner that was seen to go. */
  async msLeft(object: KubeObject, ownerLeftAt: number | undefined): Promise<number> {
    if (ownerLeftAt !== undefined && createdAt(object) <= ownerLeftAt) return 0;
    if (await this.#wasComposedHere(object)) return 0;
    // The owner's kind may not have been served before the start.
    return Math.max(this.#startedAt, createdAt(object)) + GRACE_MS - Date.now();
  }

  /**
   * Only a live composite applies under its manager. A backup tool writes under its own name, or brings the old
   * entries along, which are then older than the object.
   */
  async #wasComposedHere(object: KubeObject): Promise<boolean> {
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
