import { type ApiResource, type Filter, hasCode, isFaultOfKind, UnknownKindError } from '@leafward/core';
import { type KubeObject, LABEL, labelOf, type ObjectRef, refKey, UserError } from '@leafward/model';
import { sameItems } from '@leafward/teardown';
import { cachedKeyOf } from './cached-key.ts';
import type { Source, View } from './sources.ts';

/** Up to so many objects of a kind are read by name. Past that, one list is cheaper. */
const FEW = 3;
/** Reading by label spares a large fleet. The limits bound the watches and the URL's length. */
const BY_LABEL = { reads: 10, composites: 50 };
const EVERYWHERE = '';

const isWithin = (scope: string, { namespace }: Readonly<{ namespace?: string }>) =>
  scope === EVERYWHERE || namespace === scope;

/** Only the API server reads a label selector. That is enough, since a reader writes nothing. */
export const within = (namespace: string = EVERYWHERE, labelSelector?: string): Filter => ({
  selector: { namespace, labelSelector },
  matches: ({ metadata }) => isWithin(namespace, metadata),
});

const composedBy = (composites: ReadonlySet<string | undefined>, namespace: string): Filter => ({
  selector: { namespace, labelSelector: `${LABEL.composite} in (${[...composites].join()})` },
  matches: (object) =>
    isWithin(namespace, object.metadata) && composites.has(labelOf(object, LABEL.composite)),
});

/** The value, if it is the only one. */
const sole = (values: readonly (string | undefined)[]) =>
  new Set(values).size === 1 ? values[0] : undefined;

/** `composite` is the label that the object should carry, if it was composed. */
export type Wanted = ObjectRef & Readonly<{ composite?: string }>;

type LabelRead = Readonly<{ scope: string; composites: ReadonlySet<string | undefined>; isAllowed: boolean }>;

/** Reads one kind with a bounded number of requests, however many of its objects are wanted. */
export class KindReader {
  readonly hidden = new Set<string>();
  isUnlisted = false;
  /** What the cluster said when it could not read the kind. Nothing more is asked of it after that. */
  fault?: string;
  readonly #views: View[] = [];
  /** By namespace, and by key: whether the read was allowed. */
  readonly #listed = new Map<string, boolean>();
  readonly #named = new Map<string, boolean>();
  readonly #selected = new Map<string, View>();
  readonly #labelReads: LabelRead[] = [];
  #last: Readonly<{ views: readonly (readonly KubeObject[])[]; objects: readonly KubeObject[] }> = {
    views: [],
    objects: [],
  };

  constructor(
    private readonly source: Source,
    readonly kind: ApiResource,
  ) {}

  /** Each once, although reads may overlap. */
  get objects(): readonly KubeObject[] {
    const views = this.#views.map((view) => view());
    const isSame = (objects: readonly KubeObject[], i: number) =>
      sameItems(objects, this.#last.views[i] ?? []);
    if (!views.every(isSame)) {
      const objects =
        views.length > 1 ? [...new Map(views.flat().map((it) => [cachedKeyOf(it), it])).values()] : views[0];
      this.#last = { views, objects: objects ?? [] };
    }
    return this.#last.objects;
  }

  /** Everything in these namespaces. Undefined stands for all of them. */
  async list(namespaces: readonly (string | undefined)[], fallback?: string): Promise<void> {
    const isListed = (await this.#list(namespaces)) || (!!fallback && (await this.#list([fallback])));
    this.isUnlisted ||= !isListed && !this.fault;
  }

  /** What matches in one namespace, or in all. Undefined if the reader may not list that, or the cluster cannot. */
  async select(namespace = EVERYWHERE, labelSelector?: string): Promise<readonly KubeObject[] | undefined> {
    const id = `${namespace} ${labelSelector}`;
    const open = async () => {
      const view = await this.source.many(this.kind, within(namespace, labelSelector)).catch((error) => {
        throw labelSelector && hasCode(error, 400) ? new UserError(`bad selector: ${error.message}`) : error;
      });
      this.#selected.set(id, view);
      return view;
    };
    const isRead = this.#selected.has(id) || (await this.#open(open));
    if (!labelSelector) this.#listed.set(namespace, isRead);
    return isRead ? (this.#selected.get(id)?.() ?? []) : undefined;
  }

  async get(wanted: readonly Wanted[]): Promise<void> {
    const { apiVersion, kind, namespaced } = this.kind;
    const refs = wanted
      .filter(({ namespace }) => !this.#covers(namespaced ? namespace : undefined))
      .map((ref) => ({ ...ref, apiVersion, kind, namespace: namespaced ? ref.namespace : undefined }))
      .filter(({ namespace }) => namespace || !namespaced);
    const areMany = () => this.#missing(refs).length > Math.max(FEW - this.#named.size, 0);
    if (areMany()) await this.#listByLabel(this.#missing(refs));
    if (areMany()) await this.#list(this.#missing(refs).map(({ namespace }) => namespace));
    // Rights are seldom given by name, so one refusal in a namespace stands for the rest.
    const refusedIn = new Set<string | undefined>();
    for (const ref of this.#missing(refs)) {
      const isAllowed = !refusedIn.has(ref.namespace) && (await this.#open(() => this.source.one(ref)));
      this.#named.set(refKey(ref), isAllowed);
      if (isAllowed) continue;
      refusedIn.add(ref.namespace);
      this.hidden.add(refKey(ref));
    }
  }

  #covers(namespace: string | undefined): boolean {
    return !!(this.#listed.get(EVERYWHERE) || this.#listed.get(namespace ?? EVERYWHERE));
  }

  #missing(refs: readonly Wanted[]): Wanted[] {
    const unread = refs.filter((ref) => !this.#covers(ref.namespace) && !this.#named.has(refKey(ref)));
    const found = new Set(unread.length > 0 ? this.objects.map(cachedKeyOf) : []);
    return [...new Map(unread.map((ref) => [refKey(ref), ref]))].flatMap(([key, ref]) =>
      found.has(key) ? [] : [ref],
    );
  }

  async #listByLabel(refs: readonly Wanted[]): Promise<void> {
    const reads = this.#labelReads;
    const wasAsked = (ref: Wanted) =>
      reads.some((read) => isWithin(read.scope, ref) && read.composites.has(ref.composite));
    const unread = refs.filter((ref) => ref.composite && !wasAsked(ref));
    const composites = new Set(unread.map(({ composite }) => composite));
    if (composites.size === 0 || composites.size > BY_LABEL.composites) return;
    if (reads.length >= BY_LABEL.reads || reads.some(({ isAllowed }) => !isAllowed)) return;
    const scope = sole(unread.map(({ namespace }) => namespace)) ?? EVERYWHERE;
    const isAllowed = await this.#open(() => this.source.many(this.kind, composedBy(composites, scope)));
    reads.push({ scope, composites, isAllowed });
  }

  async #list(namespaces: readonly (string | undefined)[]): Promise<boolean> {
    const unread = namespaces.filter((namespace) => !this.#covers(namespace));
    if (unread.length === 0) return true;
    const hasListed = [...this.#listed.values()].includes(true);
    const scope = (this.kind.namespaced && !hasListed && sole(unread)) || EVERYWHERE;
    if (!this.#listed.has(scope))
      this.#listed.set(scope, await this.#open(() => this.source.many(this.kind, within(scope))));
    return this.#listed.get(scope) === true;
  }

  /** False if the reader may not, or the cluster cannot. */
  async #open(open: () => Promise<View>): Promise<boolean> {
    if (this.fault) return false;
    try {
      this.#views.push(await open());
      return true;
    } catch (error) {
      if (hasCode(error, 403)) return false;
      // The kind went away after discovery, and its objects with it.
      if (hasCode(error, 404) || error instanceof UnknownKindError) return true;
      if (!isFaultOfKind(error)) throw error;
      this.fault = error.message;
      return false;
    }
  }
}
