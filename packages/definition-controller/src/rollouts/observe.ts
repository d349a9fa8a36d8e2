import {
  byCompositionName,
  type Cache,
  type Runtime,
  type ServedApi,
  type ServedApis,
  skipInitial,
  type Turn,
} from '@leafward/core';
import { groupKindOf, type KubeObject, once, UserError } from '@leafward/model';
import {
  type Catalog,
  COMPOSITION,
  COMPOSITION_REVISION,
  type Definition,
  historyOf,
  isStaged,
  isUnderWay,
  machineryIn,
  rolloutsIn,
  select,
} from '@leafward/model/api';
import { Subject } from 'rxjs';
import type { Member, Observed } from './observed.ts';
import { Trees } from './trees.ts';

export type Sources = Readonly<{
  runtime: Runtime;
  apis: ServedApis;
  compositions: Cache;
  revisions: Cache;
  records: Cache;
  compositesOf(api: ServedApi): Cache;
  makesRevisions: boolean;
}>;

/** Reads a Composition's composites and, for as long as a rollout is under way, watches what is beneath them. */
export class RolloutObserver {
  /** The name of a Composition, each time that something beneath its composites changes. */
  readonly changedBeneath$ = new Subject<string>();
  readonly #trees = new Map<string, Trees>();
  readonly #catalog: Catalog;

  constructor(private readonly sources: Sources) {
    const { runtime, compositions, revisions } = sources;
    this.#catalog = {
      composition: (name) => compositions.get(name),
      compositions: () => compositions.list(),
      revision: (name) => revisions.get(name),
      revisionsOf: (name) => revisions.find(byCompositionName, name),
    };
    runtime.onStop(() => {
      for (const { watches } of this.#trees.values()) watches.close();
    });
  }

  /** The API whose composites the Composition is for, if this process runs them. */
  apiOf(composition: KubeObject | undefined): ServedApi | undefined {
    return (
      composition && this.sources.apis.find(groupKindOf(COMPOSITION.parse(composition).spec.compositeTypeRef))
    );
  }

  async observe(name: string, turn: Turn): Promise<Observed | undefined> {
    const { compositions, records, compositesOf, makesRevisions } = this.sources;
    await this.#synced(this.apiOf(compositions.get(name)), turn);
    const composition = compositions.get(name);
    const record = records.get(name);
    const history = historyOf(name, this.#catalog.revisionsOf(name));
    const api = this.apiOf(composition);
    const underWay = api ? rolloutsIn(record).rollouts.filter(isUnderWay) : [];
    if (underWay.length === 0) {
      this.#trees.get(name)?.watches.close();
      this.#trees.delete(name);
    }
    const common = { record, history, mayAnnotate: makesRevisions };
    if (!composition) {
      const isLeftOver = record && history.length === 0 && (await this.#isGone(name));
      if (!isLeftOver) return undefined;
      return { ...common, composition, members: [], treeOf: alone, now: Date.now() };
    }
    if (!api || !(record || [composition, ...history].some(isStaged))) return undefined;

    const members = this.#membersOf(name, api.definition, compositesOf(api).list());
    const judged = members.filter(({ currentName }) => underWay.some((it) => it.revision === currentName));
    const trees = underWay.length > 0 ? once(this.#trees, name, () => this.#openTrees(name)) : undefined;
    await trees?.watch(
      judged.map(({ composite }) => composite),
      turn,
    );
    return { ...common, composition, members, treeOf: (it) => trees?.of(it) ?? alone(it), now: Date.now() };
  }

  async #synced(api: ServedApi | undefined, turn: Turn): Promise<void> {
    if (api) await turn.releaseWorkerWhile(this.sources.compositesOf(api).synced());
  }

  /** A cache never proves absence. */
  async #isGone(name: string): Promise<boolean> {
    const { client } = this.sources.runtime;
    if (await client.get({ ...COMPOSITION, name })) return false;
    const { objects } = await client.list(COMPOSITION_REVISION, { metadataOnly: true });
    return !objects.some((revision) => byCompositionName(revision).includes(name));
  }

  #membersOf(name: string, definition: Definition, composites: readonly KubeObject[]): Member[] {
    // A fleet has few distinct selections.
    const matchingBySelection = new Map<string, readonly KubeObject[]>();
    const matchingOf = (composite: KubeObject) => {
      try {
        const { compositionName, matching } = select(definition, composite, this.#catalog);
        return compositionName === name ? matching : [];
      } catch (error) {
        // The composite reports that itself, and does not move.
        if (error instanceof UserError) return [];
        throw error;
      }
    };
    return composites.flatMap((composite) => {
      const fields = machineryIn(definition, composite);
      const currentName = fields.compositionRevisionRef?.name;
      const { compositionRef, compositionSelector, compositionRevisionSelector, compositionUpdatePolicy } =
        fields;
      const selection = [
        compositionRef,
        compositionSelector,
        compositionRevisionSelector,
        compositionUpdatePolicy,
      ];
      const key = JSON.stringify([currentName, selection]);
      const matching = once(matchingBySelection, key, () => matchingOf(composite));
      // One that comes from another Composition, or from another selector, starts afresh.
      const hasMatching = matching.some(({ metadata }) => metadata.name === currentName);
      return matching.length > 0
        ? [{ composite, matching, currentName: hasMatching ? currentName : undefined }]
        : [];
    });
  }

  #openTrees(name: string): Trees {
    const trees = new Trees(this.sources.runtime);
    trees.watches.changes$.pipe(skipInitial()).subscribe(() => this.changedBeneath$.next(name));
    return trees;
  }
}

const alone = (object: KubeObject) => ({ object, children: [] });
