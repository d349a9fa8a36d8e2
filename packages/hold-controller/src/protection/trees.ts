import type { ServedApi, ServedApis } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  CONNECTION_SECRET_TYPE,
  claimRefOf,
  controllerOf,
  isCopyOfComposed,
  isDeleting,
  isOwned,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  refKey,
  refsBeneath,
} from '@leafward/model';
import { distinctUntilChanged, map, mergeMap, skip, startWith } from 'rxjs';
import type { Context } from '../context.ts';
import { kindsOf } from '../definitions/decide.ts';
import { recordedCause } from '../marks/decide.ts';
import type { Want } from '../marks/wants.ts';
import { protectionWants } from './decide.ts';

const editsOfDefault = (api: ServedApi) =>
  api.edited$.pipe(
    startWith(undefined),
    map(() => annotationOf(api.definition.xrd, ANNOTATION.protectByDefault)),
    distinctUntilChanged(),
    skip(1),
  );

/**
 * Keeps protection flowing down each tree, and summed up it. This and `protectNamespaces` have no queue, because they
 * must be synchronous with the watch: `Holds` lifts a mark that nothing wants once its kind is listed, and a delete
 * may follow right behind the annotation.
 */
export function protectTrees(
  { observer, lineage, holds }: Context,
  apis: ServedApis,
  isManagedProtectedByDefault: (object: KubeObject) => boolean,
): void {
  function isProtectedByDefault(object: KubeObject): boolean {
    const xrd = lineage.apiOf(object)?.definition.xrd;
    // A new default does not stop a teardown that is under way.
    const isTooLate = isDeleting(object) && !labelOf(object, LABEL.protected);
    if (xrd) return !isTooLate && (annotationOf(xrd, ANNOTATION.protectByDefault) ?? 'false') !== 'false';
    return lineage.isRunHere(object) && isManagedProtectedByDefault(object);
  }

  function isOursToJudge(object: KubeObject): boolean {
    if (lineage.isRunHere(object)) return true;
    const isConnectionSecret =
      object.type === CONNECTION_SECRET_TYPE && !annotationOf(object, ANNOTATION.resourceName);
    if (!labelOf(object, LABEL.owned) || isConnectionSecret) return false;
    const owner = controllerOf(object);
    // An operator's child has the label from its parent. What a backup restored may have no owner at all.
    if (isCopyOfComposed(object) || (owner && !isOwned(object))) return false;
    return !owner || lineage.isRunHere(owner) || !lineage.isLeafwards(owner);
  }

  function wantsOf(object: KubeObject): Want[] {
    const chain = lineage.chainOf(object);
    const top = chain.at(-1) ?? object;
    // Forcing a protected composite away, or restoring its resources before it, must not expose them.
    const hasLostOwner = isOwned(top) || (!!labelOf(top, LABEL.owned) && !controllerOf(top));
    const wasProtected = recordedCause(top, 'protected', holds.marker) !== undefined;
    const had = wasProtected || (labelOf(top, LABEL.protected) === 'false' ? false : undefined);
    return protectionWants({ chain, isProtectedByDefault, kept: hasLostOwner ? had : undefined });
  }

  const keysBeneath = (object: KubeObject) => refsBeneath(object).map(refKey);

  function evaluate(root: string, last?: KubeObject): void {
    const keys = new Set([root, ...(last ? keysBeneath(last) : [])]);
    for (const key of keys) {
      const object = observer.get(key);
      holds.want(`protection ${key}`, object && isOursToJudge(object) ? wantsOf(object) : []);
      for (const child of object ? keysBeneath(object) : []) keys.add(child);
    }
  }

  /** Everything about one object that protection depends on. Most events change none of it. */
  const inputsOf = (object: KubeObject) =>
    JSON.stringify([
      [ANNOTATION.protected, ANNOTATION.protectedByClaim, ANNOTATION.binding].map((key) =>
        annotationOf(object, key),
      ),
      [LABEL.owned, LABEL.released].map((key) => labelOf(object, key)),
      [controllerOf(object)?.uid, claimRefOf(object), keysBeneath(object), isProtectedByDefault(object)],
    ]);

  observer.changes$.subscribe(({ object, previous, deleted }) => {
    if (deleted || !previous || inputsOf(previous) !== inputsOf(object)) evaluate(keyOf(object), previous);
  });
  apis.started$
    .pipe(
      mergeMap((api) =>
        editsOfDefault(api).pipe(
          mergeMap(() => kindsOf(api.definition).flatMap((kind) => observer.allOf(kind)?.list() ?? [])),
        ),
      ),
    )
    .subscribe((instance) => evaluate(keyOf(instance)));
}
