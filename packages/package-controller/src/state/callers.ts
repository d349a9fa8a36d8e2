import type { Runtime, Watches } from '@leafward/core';
import { digString, type Kind, type KubeObject, once, sameJson, sameKind } from '@leafward/model';
import { COMPOSITION, COMPOSITION_REVISION, TWIN_XRD, XRD } from '@leafward/model/api';
import { functionsCalledBy, revisionsUsedBy } from '@leafward/teardown';
import { filter, merge, type Observable, Subject } from 'rxjs';
import type { Store } from './store.ts';

export type Calls = Readonly<{
  /** The Compositions that call a Function, and the CompositionRevisions that do and that a composite is on. */
  callers: readonly KubeObject[];
  /** CompositionRevisions that call it, and whose composites cannot be listed. No watch announces the end of that. */
  possibleCallers: readonly KubeObject[];
}>;

function kindAt(object: KubeObject, ...path: string[]): Kind[] {
  const [apiVersion, kind] = ['apiVersion', 'kind'].map((field) => digString(object, ...path, field));
  return apiVersion && kind ? [{ apiVersion, kind }] : [];
}

const idOf = ({ apiVersion, kind }: Kind) => `${apiVersion} ${kind}`;

/** Finds what calls a Function, from caches. */
export class Callers {
  /** Fires whenever the callers of any Function may have changed. */
  readonly changes$: Observable<unknown>;
  readonly #moves$ = new Subject<void>();
  /** By kind of composite, for as long as it is served. */
  readonly #watches = new Map<string, Watches>();

  constructor(
    private readonly runtime: Runtime,
    private readonly store: Store,
  ) {
    this.changes$ = merge(this.#moves$, store.changesOf(COMPOSITION, COMPOSITION_REVISION, XRD, TWIN_XRD));
    const subscription = store.changesOf(XRD, TWIN_XRD).subscribe(() => this.#keepOnly(this.#served()));
    runtime.onStop(() => {
      subscription.unsubscribe();
      this.#keepOnly([]);
    });
  }

  async of(name: string): Promise<Calls> {
    const [compositions, revisions] = await Promise.all([
      this.store.synced(COMPOSITION),
      this.store.synced(COMPOSITION_REVISION),
    ]);
    const [calling, served] = [revisions.find(functionsCalledBy, name), this.#served()];
    const uses = await Promise.all(calling.map((revision) => this.#isInUse(revision, served)));
    return {
      callers: [...compositions.find(functionsCalledBy, name), ...calling.filter((_, i) => uses[i])],
      possibleCallers: calling.filter((_, i) => uses[i] === undefined),
    };
  }

  async #isInUse(revision: KubeObject, served: readonly Kind[]): Promise<boolean | undefined> {
    const [type] = kindAt(revision, 'spec', 'compositeTypeRef');
    const kind = type && served.find((it) => sameKind(it, type));
    if (!kind) return false;
    const composites = await once(this.#watches, idOf(kind), () => this.#open())
      .synced(kind)
      .catch(() => undefined);
    return composites && composites.find(revisionsUsedBy, revision.metadata.name).length > 0;
  }

  #served(): Kind[] {
    return [XRD, TWIN_XRD]
      .flatMap((kind) => this.store.cache(kind).list())
      .flatMap((xrd) => kindAt(xrd, 'status', 'controllers', 'compositeResourceType'));
  }

  #open(): Watches {
    const watches = this.runtime.caches.open();
    watches.changes$
      .pipe(
        filter(
          ({ object, previous, deleted }) =>
            deleted || !previous || !sameJson(revisionsUsedBy(previous), revisionsUsedBy(object)),
        ),
      )
      .subscribe(() => this.#moves$.next());
    return watches;
  }

  #keepOnly(kinds: readonly Kind[]): void {
    const kept = kinds.map(idOf);
    for (const [id, watches] of this.#watches) {
      if (kept.includes(id)) continue;
      watches.close();
      this.#watches.delete(id);
    }
  }
}
