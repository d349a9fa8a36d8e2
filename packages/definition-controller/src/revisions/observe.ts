import { byCompositionName, type Cache, type Runtime, type Turn, type Watches } from '@leafward/core';
import { type Kind, type KubeObject, once, sameKind, selectionOf } from '@leafward/model';
import { COMPOSITION, COMPOSITION_REVISION, definitionOf, historyOf } from '@leafward/model/api';
import { Subject } from 'rxjs';
import { decide, isLeftBehind, type Observed } from './decide.ts';

export type Sources = Readonly<{
  runtime: Runtime;
  compositions: Cache;
  revisions: Cache;
  xrds: readonly Cache[];
  makesRevisions: boolean;
}>;

const RECHECK_USERS_MS = 10_000;

const revisionUsedBy = (instance: KubeObject) => selectionOf(instance).compositionRevisionRef?.name;
const byRevision = (instance: KubeObject) => [revisionUsedBy(instance) ?? []].flat();
const typeOf = (revision: KubeObject) => COMPOSITION_REVISION.parse(revision).spec.compositeTypeRef;

/** Reads a Composition's revisions and, for as long as some outlive it, watches their users in every shard. */
export class RevisionObserver {
  /** The names of deleted Compositions, each time that a revision may have lost a user. */
  readonly userLeft$ = new Subject<string>();
  readonly #userWatches = new Map<string, Watches>();

  constructor(private readonly sources: Sources) {
    sources.runtime.onStop(() => {
      for (const watches of this.#userWatches.values()) watches.close();
    });
  }

  async observe(name: string, turn: Turn): Promise<Observed> {
    const { runtime, compositions, revisions, makesRevisions } = this.sources;
    const observed: Observed = {
      composition: compositions.get(name),
      history: historyOf(name, revisions.find(byCompositionName, name)),
      makesRevisions,
      isServed: (revision) => makesRevisions || this.#definitionOf(typeOf(revision)) !== undefined,
      inUse: new Set(),
    };
    const leftBehind = observed.composition
      ? []
      : observed.history.filter((it) => isLeftBehind(observed, it));
    if (leftBehind.length === 0) {
      this.#userWatches.get(name)?.close();
      this.#userWatches.delete(name);
      return observed;
    }

    const kinds = await this.#userKinds(leftBehind);
    const watches = once(this.#userWatches, name, () => this.#watchUsers(name));
    const users = await turn.releaseWorkerWhile(Promise.all(kinds.map((kind) => watches.synced(kind))));
    const names = leftBehind.map(({ metadata }) => metadata.name);
    const inUse = new Set(names.filter((it) => users.some((cache) => cache.find(byRevision, it).length > 0)));
    // A watch that ends with its CRD may never report that the last user went. Looking again costs no request.
    if (inUse.size > 0) turn.requeueAfter(RECHECK_USERS_MS);
    const steps = decide({ ...observed, inUse });
    if (steps.length === 0) return { ...observed, inUse };

    // A cache never proves absence, of the Composition or of a user.
    const listed = steps.some((step) => step.do === 'delete')
      ? kinds.map((it) => runtime.client.list(it))
      : [];
    const liveUsers = (await Promise.all(listed)).flatMap(({ objects }) => objects);
    if (liveUsers.flatMap(byRevision).some((it) => names.includes(it))) turn.requeueAfter(RECHECK_USERS_MS);
    return {
      ...observed,
      composition: await runtime.client.get({ ...COMPOSITION, name }),
      inUse: new Set([...inUse, ...liveUsers.flatMap(byRevision)]),
    };
  }

  #definitionOf(composite: Kind) {
    const definitions = this.sources.xrds.flatMap((cache) => cache.list()).map(definitionOf);
    return definitions.find((definition) => sameKind(definition.composite, composite));
  }

  /** A claim counts too: its composite may be yet to be made. */
  async #userKinds(revisions: readonly KubeObject[]): Promise<Kind[]> {
    const kinds = revisions
      .map(typeOf)
      .flatMap((type) => [type, this.#definitionOf(type)?.claim ?? []].flat());
    const distinct = kinds.filter((kind, i) => kinds.findIndex((other) => sameKind(kind, other)) === i);
    const { discovery } = this.sources.runtime.client;
    const served = await Promise.all(distinct.map((kind) => discovery.resolveAnyVersion(kind)));
    return served.flatMap((kind) => kind ?? []);
  }

  #watchUsers(name: string): Watches {
    const watches = this.sources.runtime.caches.open();
    watches.changes$.subscribe(({ object, previous, deleted }) => {
      if (deleted || (previous && revisionUsedBy(previous) !== revisionUsedBy(object)))
        this.userLeft$.next(name);
    });
    return watches;
  }
}
