import {
  isStale,
  type KeyQueue,
  type Runtime,
  SetMap,
  startController,
  type Turn,
  triggerKeys,
  triggerSelf,
} from '@leafward/core';
import {
  groupKindOf,
  hasOwnMarks,
  holdingKindsOf,
  type Kind,
  type KubeObject,
  keyOf,
  messageOf,
  type ObjectRef,
  refKey,
  refOf,
} from '@leafward/model';
import { filter, Subject } from 'rxjs';
import type { Lineage } from '../observe/lineage.ts';
import { initialLast, type Observer } from '../observe/observer.ts';
import { decideMarks, isMarked, type Marker, type Observed, type Plan, shardSuffix } from './decide.ts';
import type { Ledger } from './ledger.ts';
import { type Mark, type Want, Wants } from './wants.ts';

const RECHECK_KEPT_MS = 1_000;
/** For a missing object, once so many are missing that no more can be watched for. */
const RECHECK_MISSING_MS = 30_000;

/** Keeps the marks on every object equal to what the sources want: it places them, puts them back and lifts them. */
export class Holds {
  /** Objects that the collectors are no longer kept from. */
  readonly freed$ = new Subject<KubeObject>();
  readonly #wants = new Wants();
  /** By mark and kind, the sources that have yet to say what they want, and the other way round. */
  readonly #undecided = new SetMap<string, string>();
  readonly #undecidedBySource = new SetMap<string, string>();
  readonly #unknownWhen: Observed['isUnknown'][] = [];
  readonly #queue: KeyQueue;

  constructor(
    private readonly runtime: Runtime,
    private readonly observer: Observer,
    private readonly lineage: Lineage,
    private readonly ledger: Ledger,
    readonly marker: Marker,
  ) {
    const markedOrWanted$ = observer.changes$.pipe(
      filter(({ object, deleted }) => (!deleted && isMarked(object)) || !!this.#wants.on(keyOf(object))),
    );
    this.#queue = startController(runtime, {
      name: 'holds',
      triggers: [
        markedOrWanted$.pipe(triggerSelf(initialLast)),
        this.#wants.changed$.pipe(triggerKeys((key) => [key])),
      ],
      observe: (key, turn) => this.#observe(key, turn),
      decide: decideMarks,
      act: (plan, { object }, turn) => this.#act(plan, object, turn),
      status: (object, _, { kept }) => {
        const failure =
          kept.length > 0 &&
          observer.listFailure(
            Object.values(holdingKindsOf(object, shardSuffix(marker.shard))).flatMap((kinds) => kinds ?? []),
          );
        const message = `The hold stays until Leafward can list what may cause it: ${messageOf(failure)}`;
        return failure ? { object, warning: { reason: 'HoldKept', message } } : undefined;
      },
    });
  }

  /** Replaces what this source wants. */
  want(source: string, wants: readonly Want[]): void {
    this.#wants.set(source, wants);
    for (const id of this.#undecidedBySource.take(source)) this.#undecided.delete(id, source);
  }

  /** A guess, for a source that has yet to look. It never replaces what the source has found. */
  presume(source: string, wants: readonly Want[]): void {
    if (!this.#wants.hasAnyOf(source)) this.want(source, wants);
  }

  /** Until the source next says what it wants, no such mark that objects of this kind have caused is lifted. */
  expect(source: string, mark: Mark, kind: Kind): void {
    for (const id of [mark, `${mark} ${groupKindOf(kind)}`]) {
      this.#undecided.add(id, source);
      this.#undecidedBySource.add(source, id);
    }
  }

  /** The same, for sources that read objects by other means than the observer. */
  keepWhile(isUnknown: Observed['isUnknown']): void {
    this.#unknownWhen.push(isUnknown);
  }

  isWanted(key: string, ...marks: readonly Mark[]): boolean {
    return marks.some((mark) => this.#wants.on(key)?.wanted.has(mark));
  }

  /** Resolves once the object's marks are right, for a source that reports on them. */
  async written(ref: ObjectRef): Promise<void> {
    const cached = this.observer.get(refKey(ref));
    if (!cached || decideMarks(this.#observed(cached)).patch) await this.#queue.run(refKey(ref));
  }

  readonly #isUnknown = (mark: Mark, groupKind?: string): boolean =>
    this.#undecided.get(groupKind ? `${mark} ${groupKind}` : mark).size > 0 ||
    this.observer.isUnread(groupKind) ||
    (!!groupKind && this.lineage.isAwaitingApi(groupKind)) ||
    this.#unknownWhen.some((isUnknown) => isUnknown(mark, groupKind));

  #observed(object: KubeObject): Observed {
    return {
      object,
      wanted: this.#wants.on(keyOf(object))?.wanted ?? new Map(),
      marker: this.marker,
      isOurs: this.lineage.isRunHere(object) || this.lineage.chainOf(object).length > 1,
      isUnknown: this.#isUnknown,
    };
  }

  async #observe(key: string, turn: Turn): Promise<Observed | undefined> {
    const { observer } = this;
    const seen = observer.get(key);
    // While the caches fill, a tree is only partly there, and would give the wrong causes.
    if (seen && isMarked(seen)) await turn.releaseWorkerWhile(observer.settled());
    const ref = this.#wants.on(key)?.ref;
    const object = ref ? await observer.read(ref) : observer.get(key);
    if (!ref || observer.allOf(ref) || (object && hasOwnMarks(object))) observer.stopLookingFor(key);
    else if (!object && !observer.lookFor(ref)) turn.requeueAfter(RECHECK_MISSING_MS);
    if (object && ref) await this.ledger.record(refOf(object));
    return object && this.#observed(object);
  }

  async #act({ patch, lifted, kept }: Plan, object: KubeObject, turn: Turn): Promise<KubeObject> {
    const { client, events } = this.runtime;
    if (kept.length > 0) turn.requeueAfter(RECHECK_KEPT_MS);
    if (!patch) return object;
    const marked = await client.mergePatch(object, { metadata: patch }).catch((error) => {
      if (!isStale(error)) events.record(object, 'Warning', 'CannotHold', messageOf(error));
      throw error;
    });
    if (lifted.includes('inUse') || lifted.includes('needed')) this.freed$.next(marked);
    return marked;
  }
}
