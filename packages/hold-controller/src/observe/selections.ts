import { type Filter, type Indexer, SetMap } from '@leafward/core';
import { controllerOf, groupKindOf, type KubeObject, keyOf, sameKind } from '@leafward/model';
import { type GuardDependents, matchesSelector } from '@leafward/model/api';
import { Subject } from 'rxjs';
import { isBulky } from './bulky.ts';
import type { Observer } from './observer.ts';

export type Query = GuardDependents & Readonly<{ controllerUid?: string }>;

export const answers = (object: KubeObject, query: Query): boolean =>
  sameKind(object, query) &&
  (!query.namespace || query.namespace === object.metadata.namespace) &&
  (!query.controllerUid || query.controllerUid === controllerOf(object)?.uid) &&
  matchesSelector(object.metadata.labels, query.selector);

const pairs = (labels = {}) => Object.entries(labels).map((pair) => pair.join('='));

/** The part of a query that the API server can answer. */
export const selectorOf = ({ namespace, selector }: Query) => ({
  namespace,
  labelSelector: pairs(selector?.matchLabels).join() || undefined,
});

function filterOf(query: Query): Filter | undefined {
  if (!isBulky(query)) return undefined;
  const served = {
    ...query,
    controllerUid: undefined,
    selector: { matchLabels: query.selector?.matchLabels },
  };
  return { selector: selectorOf(query), matches: (object) => answers(object, served) };
}

// A query is filed under one term that every answer has, so that an event meets only the queries near it.
const termOf = (query: Query) =>
  [groupKindOf(query), query.namespace, query.controllerUid ?? pairs(query.selector?.matchLabels)[0]].join(
    ' ',
  );

const byTerm: Indexer = (object) => {
  const { namespace, labels } = object.metadata;
  const marks = [...new Set([undefined, controllerOf(object)?.uid, ...pairs(labels)])];
  return [...new Set([undefined, namespace])].flatMap((scope) =>
    marks.map((mark) => [groupKindOf(object), scope, mark].join(' ')),
  );
};

type Selection = Readonly<{ owner: string; queries: readonly Query[]; keys: Set<string> }>;

/** The objects that answer standing queries, kept up from events. */
export class Selections {
  /** The owners of the queries whose answers have changed. */
  readonly changed$ = new Subject<string>();
  readonly #byOwner = new Map<string, Selection>();
  readonly #byTerm = new SetMap<string, Selection>();
  readonly #byKey = new SetMap<string, Selection>();

  constructor(private readonly observer: Observer) {
    observer.changes$.subscribe(({ object }) => {
      if (this.#byOwner.size === 0) return;
      const key = keyOf(object);
      const near = byTerm(object).flatMap((term) => [...this.#byTerm.get(term)]);
      for (const selection of new Set([...near, ...this.#byKey.get(key)])) {
        if (this.#update(selection, key)) this.changed$.next(selection.owner);
      }
    });
  }

  /** The keys of the objects that answer any of the queries. The set stays current until `end`. */
  async follow(owner: string, queries: readonly Query[]): Promise<ReadonlySet<string>> {
    const known = this.#byOwner.get(owner);
    if (known && JSON.stringify(known.queries) === JSON.stringify(queries)) return known.keys;
    const selection = { owner, queries, keys: new Set<string>() };
    try {
      await Promise.all(queries.map((query) => this.observer.require(selection, query, filterOf(query))));
    } catch (error) {
      this.observer.release(selection);
      throw error;
    }
    this.end(owner);
    this.#byOwner.set(owner, selection);
    for (const query of queries) {
      this.#byTerm.add(termOf(query), selection);
      for (const object of this.observer.find(byTerm, termOf(query), query))
        this.#update(selection, keyOf(object));
    }
    return selection.keys;
  }

  end(owner: string): void {
    const selection = this.#byOwner.get(owner);
    if (!selection) return;
    this.#byOwner.delete(owner);
    for (const query of selection.queries) this.#byTerm.delete(termOf(query), selection);
    for (const key of selection.keys) this.#byKey.delete(key, selection);
    this.observer.release(selection);
  }

  ownersOf(key: string): string[] {
    return [...this.#byKey.get(key)].map(({ owner }) => owner);
  }

  #update(selection: Selection, key: string): boolean {
    const object = this.observer.get(key);
    const isAnswer = !!object && selection.queries.some((query) => answers(object, query));
    if (isAnswer === selection.keys.has(key)) return false;
    if (isAnswer) selection.keys.add(key);
    else selection.keys.delete(key);
    this.#byKey.toggle(key, selection, isAnswer);
    return true;
  }
}
