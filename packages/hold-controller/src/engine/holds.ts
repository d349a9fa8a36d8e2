import { backoffMs, isStale, type KeyQueue, type Runtime } from '@leafward/core';
import {
  controllerOf,
  isOwned,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  messageOf,
  type ObjectRef,
  refKey,
  refOf,
  UserError,
} from '@leafward/model';
import { Subject } from 'rxjs';
import type { Ledger } from '../observe/ledger.ts';
import type { Observer } from '../observe/observer.ts';
import { isMarked, type Mark, type Marker, marksPatch, recordedCause, type Wanted } from './marks.ts';

/** `cause` ends the refusal's sentence: why, and the way out. */
export type Want = Readonly<{ target: ObjectRef; mark: Mark; cause?: string }>;

/** How many sources give each cause. */
type Target = { readonly ref: ObjectRef; readonly wanted: Map<Mark, Map<string, number>>; misses: number };

const NOTHING: Wanted = new Map();
const MAX_CAUSE_LENGTH = 1_000;

/** How long something that no watch can announce is left before it is looked for again. */
export const LOOK_AGAIN_MS = 5_000;
const MAX_LOOK_AGAIN_MS = 30_000;

// Admission drops a message that has a line break.
const causeOf = ({ cause = '' }: Want) => cause.replace(/\s+/g, ' ').slice(0, MAX_CAUSE_LENGTH);

const idOf = (want: Want) => [refKey(want.target), want.mark, want.cause].join('\n');

/** An operator's copy of its parent's labels holds nothing, and would come back if it were removed. */
const isOperatorsCopy = (object: KubeObject) =>
  labelOf(object, LABEL.held) !== object.metadata.uid && !!controllerOf(object) && !isOwned(object);

/**
 * "X is held while Y exists." Each source says what it wants held, and this keeps every object's marks equal
 * to the sum: it places them, puts them back, and sweeps those that no source wants.
 */
export class Holds {
  /** Objects whose in-use hold has just ended. */
  readonly freed$ = new Subject<KubeObject>();
  readonly #bySource = new Map<string, readonly Want[]>();
  readonly #targets = new Map<string, Target>();
  readonly #syncing = new Map<string, Promise<unknown>>();
  readonly #queue: KeyQueue;

  constructor(
    private readonly runtime: Runtime,
    private readonly observer: Observer,
    private readonly ledger: Ledger,
    readonly marker: Marker,
  ) {
    this.#queue = runtime.controller('holds', {
      reconcile: async (key, turn) => {
        const object = await turn.releaseWorkerWhile(this.#syncInTurn(key));
        const target = this.#targets.get(key);
        if (target) target.misses = object ? 0 : target.misses + 1;
        // Only a watch of the whole kind announces an object that has no label yet.
        if (target?.misses && !observer.seesAll(target.ref))
          turn.requeueAfter(backoffMs(target.misses, MAX_LOOK_AGAIN_MS));
      },
    });
    observer.changes$.subscribe(({ object, deleted, initial }) => {
      const key = keyOf(object);
      const isStray = !deleted && isMarked(object);
      if (isStray || this.#targets.has(key)) this.#queue.add(key, initial ? 'background' : 'urgent');
    });
  }

  /** Replaces what this source wants. */
  want(source: string, wants: readonly Want[]): void {
    const old = this.#bySource.get(source) ?? [];
    if (old.map(idOf).join() === wants.map(idOf).join()) return;
    if (wants.length > 0) this.#bySource.set(source, wants);
    else this.#bySource.delete(source);
    for (const want of wants) this.#count(want, 1);
    for (const want of old) this.#count(want, -1);
  }

  isWanted(key: string, ...marks: readonly Mark[]): boolean {
    return marks.some((mark) => this.#targets.get(key)?.wanted.has(mark));
  }

  /** Makes the object's marks right now, for a source that reports on them. Undefined if it does not exist. */
  settle(ref: ObjectRef): Promise<KubeObject | undefined> {
    return this.#syncInTurn(refKey(ref), ref);
  }

  #count(want: Want, step: number): void {
    const key = refKey(want.target);
    const target: Target = this.#targets.get(key) ?? { ref: want.target, wanted: new Map(), misses: 0 };
    const causes = target.wanted.get(want.mark) ?? new Map<string, number>();
    const count = (causes.get(causeOf(want)) ?? 0) + step;
    if (count > 0) causes.set(causeOf(want), count);
    else causes.delete(causeOf(want));
    if (causes.size > 0) target.wanted.set(want.mark, causes);
    else target.wanted.delete(want.mark);
    this.#targets.set(key, target);
    this.#queue.add(key);
  }

  #syncInTurn(key: string, ref?: ObjectRef): Promise<KubeObject | undefined> {
    const sync = () => this.#sync(key, ref);
    const turn = (this.#syncing.get(key) ?? Promise.resolve()).then(sync, sync).finally(() => {
      if (this.#syncing.get(key) === turn) this.#syncing.delete(key);
    });
    this.#syncing.set(key, turn);
    return turn;
  }

  async #sync(key: string, named?: ObjectRef): Promise<KubeObject | undefined> {
    const { observer } = this;
    const wanted = () => this.#targets.get(key)?.wanted ?? NOTHING;
    const ref = named ?? this.#targets.get(key)?.ref;
    let object = ref ? await observer.read(ref) : observer.get(key);
    if (object && wanted().size > 0) await this.ledger.record(refOf(object));
    // A hold that is already there may have a source that has not been listed yet.
    if (object && isMarked(object) && marksPatch(object, wanted(), this.marker)) await observer.settled();
    const wasWanted = wanted().size > 0;
    if (object && (wasWanted || !isOperatorsCopy(object))) object = await this.#mark(object, wanted());
    if (!wasWanted && wanted().size === 0) this.#targets.delete(key);
    return object;
  }

  async #mark(object: KubeObject, wanted: Wanted): Promise<KubeObject> {
    const metadata = marksPatch(object, wanted, this.marker);
    if (!metadata) return object;
    const ending = (['inUse', 'protected', 'beneath'] as const).filter(
      (mark) => recordedCause(object, mark, this.marker) && !wanted.has(mark),
    );
    for (const { kind } of ending.length > 0 ? this.observer.unreadable() : []) {
      const named = ending.some((mark) => recordedCause(object, mark, this.marker)?.includes(`${kind} `));
      if (named) throw new UserError(`the hold stays, since kind ${kind} cannot be listed`);
    }
    const marked = await this.runtime.client.mergePatch(object, { metadata }).catch((error) => {
      if (!isStale(error)) this.runtime.events.record(object, 'Warning', 'CannotHold', messageOf(error));
      throw error;
    });
    if (ending.includes('inUse')) this.freed$.next(marked);
    return marked;
  }
}
