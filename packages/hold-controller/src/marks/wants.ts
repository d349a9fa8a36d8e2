import { groupKindOf, type Kind, type ObjectRef, refKey } from '@leafward/model';
import { Subject } from 'rxjs';

/**
 * What can be wanted of an object. `inUse` refuses everyone, and `needed` only the collectors. `protected` is
 * cleared by "false" on the object and `beneath` is not. `cleared` tells its controller that a "false" above it
 * lifts its default. `guarded` is the finalizer. `tracked` is the label alone, which brings an object into the watch.
 */
export type Mark = 'inUse' | 'needed' | 'protected' | 'beneath' | 'cleared' | 'guarded' | 'tracked';

export type Want = Readonly<{
  target: ObjectRef;
  mark: Mark;
  /** The kinds that have to be read in order to know whether the mark is still wanted. */
  kinds: readonly Kind[];
  /** For `needed`: the key of the ProviderConfig through which the target is needed. */
  config?: string;
  /** Ends the refusal's sentence: why, and the way out. It is only ever shown. */
  cause?: string;
}>;

type Texts = Pick<ReadonlySet<string>, 'has' | 'keys' | 'size'>;

/** The sum of the wants for one object: for each mark, its causes, its kinds as `Kind.group`, and its configs. */
export type Wanted = ReadonlyMap<Mark, Readonly<{ causes: Texts; kinds: Texts; configs?: Texts }>>;

type Counts = Map<string, number>;
type Target = Readonly<{ ref: ObjectRef; wanted: Map<Mark, Record<'causes' | 'kinds' | 'configs', Counts>> }>;

const MAX_CAUSE_LENGTH = 1_000;

// Admission drops a message that has a line break.
const causeOf = ({ cause = '' }: Want) => cause.replace(/\s+/g, ' ').slice(0, MAX_CAUSE_LENGTH);

const idOf = ({ target, mark, cause, kinds, config }: Want) =>
  [refKey(target), mark, cause, kinds.map(groupKindOf), config].join('\n');

function addTo(counts: Counts, text: string, step: number): void {
  const count = (counts.get(text) ?? 0) + step;
  if (count > 0) counts.set(text, count);
  else counts.delete(text);
}

/** What each source wants, summed by target. */
export class Wants {
  /** The keys of targets whose sum has changed. */
  readonly changed$ = new Subject<string>();
  readonly #bySource = new Map<string, readonly Want[]>();
  readonly #targets = new Map<string, Target>();

  set(source: string, wants: readonly Want[]): void {
    const old = this.#bySource.get(source) ?? [];
    if (old.map(idOf).join() === wants.map(idOf).join()) return;
    if (wants.length > 0) this.#bySource.set(source, wants);
    else this.#bySource.delete(source);
    for (const want of wants) this.#count(want, 1);
    for (const want of old) this.#count(want, -1);
  }

  hasAnyOf(source: string): boolean {
    return this.#bySource.has(source);
  }

  on(key: string): Readonly<{ ref: ObjectRef; wanted: Wanted }> | undefined {
    return this.#targets.get(key);
  }

  #count(want: Want, step: number): void {
    const key = refKey(want.target);
    const target: Target = this.#targets.get(key) ?? { ref: want.target, wanted: new Map() };
    const sum = target.wanted.get(want.mark) ?? { causes: new Map(), kinds: new Map(), configs: new Map() };
    addTo(sum.causes, causeOf(want), step);
    for (const kind of want.kinds) addTo(sum.kinds, groupKindOf(kind), step);
    if (want.config) addTo(sum.configs, want.config, step);
    if (sum.causes.size > 0) target.wanted.set(want.mark, sum);
    else target.wanted.delete(want.mark);
    if (target.wanted.size > 0) this.#targets.set(key, target);
    else this.#targets.delete(key);
    this.changed$.next(key);
  }
}
