import {
  ANNOTATION,
  annotationOf,
  claimRefOf,
  compositeRefOf,
  controllerOf,
  dig,
  digArray,
  digString,
  FINALIZER,
  finalizersOf,
  groupOf,
  hasFinalizer,
  isDeleting,
  isOwnedBy,
  type KubeObject,
  keyOf,
  type ObjectRef,
  refKey,
} from '@leafward/model';
import type { Actor, Change } from './history.ts';

export const resourceNameOf = (object: KubeObject) => annotationOf(object, ANNOTATION.resourceName);

const names = (ref: ObjectRef | undefined, object: KubeObject) => !!ref && refKey(ref) === keyOf(object);

/** A change, and the object as it was before. */
export type Step = Change & Readonly<{ before?: KubeObject }>;

/** The cluster just before a change. */
export class World {
  readonly #objects = new Map<string, KubeObject>();
  readonly #finalizerAuthors = new Map<string, Actor>();
  readonly #foreground = new Set<string>();

  /** Every change so far. */
  readonly steps: Step[] = [];

  /** From the object's creation on. */
  stepsSince({ metadata }: KubeObject): Step[] {
    return this.steps.slice(this.steps.findIndex(({ object }) => object.metadata.uid === metadata.uid));
  }

  get objects(): KubeObject[] {
    return [...this.#objects.values()];
  }

  before({ object }: Change): KubeObject | undefined {
    return this.#objects.get(object.metadata.uid);
  }

  /** Whether this change is the one that starts the object's deletion. */
  dooms(change: Change): boolean {
    const before = this.before(change);
    return !!before && !isDeleting(before) && (!!change.removed || isDeleting(change.object));
  }

  finalizersRemovedBy(change: Change): string[] {
    const before = this.before(change);
    const stays = (finalizer: string) => !change.removed && hasFinalizer(change.object, finalizer);
    return before ? finalizersOf(before).filter((finalizer) => !stays(finalizer)) : [];
  }

  whoAdded(finalizer: string, object: KubeObject): Actor | undefined {
    return this.#finalizerAuthors.get(`${object.metadata.uid} ${finalizer}`);
  }

  /** The composite that composed the object. */
  parentOf(object: KubeObject): KubeObject | undefined {
    const owner = resourceNameOf(object) ? this.#objects.get(controllerOf(object)?.uid ?? '') : undefined;
    return owner && hasFinalizer(owner, FINALIZER.composite) ? owner : undefined;
  }

  composedBy(composite: KubeObject): KubeObject[] {
    return this.objects.filter((object) => resourceNameOf(object) && isOwnedBy(object, composite));
  }

  /** The composite of a claim, or the claim of a composite, where each names the other. */
  partnerOf(object: KubeObject): KubeObject | undefined {
    const areBound = (claim: KubeObject, composite: KubeObject) =>
      names(compositeRefOf(claim), composite) &&
      names(claimRefOf(composite), claim) &&
      annotationOf(claim, ANNOTATION.binding) === annotationOf(composite, ANNOTATION.binding);
    return this.objects.find((other) => areBound(object, other) || areBound(other, object));
  }

  /** Whether an XRD or CRD of the object's group has a version that it does not serve. */
  hasRetiredVersion(object: KubeObject): boolean {
    return this.objects
      .filter((definition) => digString(definition, 'spec', 'group') === groupOf(object))
      .some((definition) =>
        digArray(definition, 'spec', 'versions').some((it) => dig(it, 'served') === false),
      );
  }

  isForeground(claim: KubeObject): boolean {
    const xrd = this.objects.find(
      (object) =>
        digString(object, 'spec', 'claimNames', 'kind') === claim.kind &&
        digString(object, 'spec', 'group') === groupOf(claim),
    );
    const enforced = xrd && annotationOf(xrd, ANNOTATION.enforcedDeletePolicy);
    if (enforced) return enforced !== 'Background';
    return (
      digString(claim, 'spec', 'compositeDeletePolicy') === 'Foreground' ||
      annotationOf(claim, ANNOTATION.foreground) !== undefined ||
      this.#foreground.has(claim.metadata.uid)
    );
  }

  advance(change: Change): void {
    const { object, removed, actor } = change;
    const { uid } = object.metadata;
    const before = this.before(change);
    this.steps.push({ ...change, before });
    for (const finalizer of finalizersOf(object)) {
      if (!before || !hasFinalizer(before, finalizer))
        this.#finalizerAuthors.set(`${uid} ${finalizer}`, actor);
    }
    // A request for Foreground stands until a person takes it back. The collector's dropping it does not.
    if (hasFinalizer(object, FINALIZER.foreground)) this.#foreground.add(uid);
    else if (actor === 'other') this.#foreground.delete(uid);
    if (removed) this.#objects.delete(uid);
    else this.#objects.set(uid, object);
  }
}
