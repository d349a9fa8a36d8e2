import {
  applyMergePatch,
  finalizersOf,
  isDeleting,
  type JsonObject,
  type Kind,
  type KubeObject,
  keyOf,
  type Manifest,
  type ObjectRef,
  refKey,
  sameKind,
} from '@leafward/model';
import jsonPatch, { type Operation } from 'fast-json-patch';
import { Client, type Listing, type Selector } from './client.ts';
import { StaleError } from './errors.ts';
import { type Request, Transport } from './transport.ts';

/** An object as the cluster has it, and as it would be. Either is absent where there is none. */
export type Rehearsed = Readonly<{ before?: KubeObject; after?: KubeObject }>;

/** Above any version that a cluster gives out, so that what is rehearsed sorts as the latest. */
const FIRST_VERSION = 10n ** 19n;

class DryRunTransport extends Transport {
  override async send(request: Request): ReturnType<Transport['send']> {
    // A delete with a body ignores its query, and Crossplane's webhook would replay even a dry one.
    if (request.method === 'DELETE') throw new Error('a rehearsal sends no delete');
    const query = request.method === 'GET' ? request.query : { ...request.query, dryRun: 'All' };
    return super.send({ ...request, query });
  }
}

/**
 * A client that stores nothing, and whose reads show its writes all the same, so that a workflow of several steps
 * can run dry unchanged. The API server judges each create, and the first patch of each object.
 */
export class Rehearsal extends Client {
  readonly #objects = new Map<string, Rehearsed>();
  #version = FIRST_VERSION;

  constructor({ transport }: Client) {
    super(new DryRunTransport(transport.endpoint));
  }

  get outcome(): Rehearsed[] {
    return [...this.#objects.values()];
  }

  override async get(ref: ObjectRef): Promise<KubeObject | undefined> {
    const rehearsed = this.#objects.get(refKey(ref));
    return rehearsed ? rehearsed.after : super.get(ref);
  }

  /** With a selector, it shows no object that was only rehearsed. */
  override async list(kind: Kind, selector: Selector = {}, signal?: AbortSignal): Promise<Listing> {
    const listing = await super.list(kind, selector, signal);
    const stored = listing.objects.flatMap((object) => {
      const rehearsed = this.#objects.get(keyOf(object));
      return rehearsed ? (rehearsed.after ?? []) : object;
    });
    const isWhole = !selector.namespace && !selector.labelSelector && !selector.fieldSelector;
    const made = this.outcome.flatMap(({ before, after }) => (isWhole && !before && after ? after : []));
    return { ...listing, objects: [...stored, ...made.filter((object) => sameKind(object, kind))] };
  }

  override async create(manifest: Manifest): Promise<KubeObject> {
    const rehearsed = this.#objects.get(keyOf(manifest));
    if (rehearsed?.after) throw new StaleError(`${manifest.kind} "${manifest.metadata.name}" already exists`);
    const made = await super.create(manifest).catch((error) => {
      // The API server looks at the name last, so it has admitted an object that takes a removed one's place.
      if (!rehearsed || !(error instanceof StaleError)) throw error;
      return {
        ...manifest,
        metadata: { ...manifest.metadata, uid: crypto.randomUUID(), resourceVersion: '' },
      };
    });
    return this.#store(undefined, made);
  }

  override async apply(manifest: Manifest, fieldManager: string, onto: Parameters<Client['apply']>[2]) {
    const live = typeof onto === 'object' ? onto : await this.get({ ...manifest, ...manifest.metadata });
    if (!live || onto === 'nothing') return this.create(manifest);
    return this.#edit(live, applyMergePatch(live, manifest), () => super.apply(manifest, fieldManager, onto));
  }

  override mergePatch(object: KubeObject, patch: JsonObject): Promise<KubeObject> {
    return this.#edit(object, applyMergePatch(object, patch), () => super.mergePatch(object, patch));
  }

  override async jsonPatch(object: KubeObject, operations: readonly Operation[], subresource?: 'status') {
    const { newDocument } = jsonPatch.applyPatch(object, [...operations], false, false);
    return this.#edit(object, newDocument, () => super.jsonPatch(object, operations, subresource));
  }

  override async delete(object: KubeObject): Promise<KubeObject | undefined> {
    const deletionTimestamp = object.metadata.deletionTimestamp ?? new Date().toISOString();
    this.#store(object, { ...object, metadata: { ...object.metadata, deletionTimestamp } });
    return this.#objects.get(keyOf(object))?.after;
  }

  async #edit(object: KubeObject, expected: KubeObject, ask: () => Promise<KubeObject>): Promise<KubeObject> {
    return this.#store(object, this.#objects.has(keyOf(object)) ? expected : await ask());
  }

  #store(read: KubeObject | undefined, written: KubeObject): KubeObject {
    const key = keyOf(written);
    const object = {
      ...written,
      metadata: { ...written.metadata, resourceVersion: String(this.#version++) },
    };
    const isGone = isDeleting(object) && finalizersOf(object).length === 0;
    const { before } = this.#objects.get(key) ?? { before: read };
    this.#objects.set(key, { before, after: isGone ? undefined : object });
    return object;
  }
}
