import {
  ANNOTATION,
  annotationOf,
  CONNECTION_SECRET_TYPE,
  claimRefOf,
  compositeRefOf,
  controllerOf,
  describe,
  inventoryOf,
  isDeleting,
  isOwned,
  isProtectionFromClaim,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  OWN_PROTECTION,
  protectionSetting,
  refKey,
  refOf,
} from '@leafward/model';
import type { Context } from '../context.ts';
import type { Want } from '../engine/holds.ts';
import { recordedCause } from '../engine/marks.ts';
import { namespaceRef } from '../observe/lineage.ts';

const SET_FALSE = `Set the annotation ${ANNOTATION.protected} to "false"`;

export type Protectable = Readonly<{
  /** The object, then what stands above it. */
  chain: readonly KubeObject[];
  isProtectedByDefault(object: KubeObject): boolean;
  /** What it had inherited from an owner that is now missing. */
  kept?: boolean;
}>;

/** What one object's protection holds: itself, what stands above it, and the namespaces of those. */
export function protectionWants({ chain, isProtectedByDefault, kept }: Protectable): Want[] {
  const [object, ...above] = chain;
  if (!object) return [];
  // The nearest setting wins. A composite's copy of its claim's setting may lag, so the claim is asked.
  const setter = chain.find(
    (link, i) => protectionSetting(link) !== undefined && !(isProtectionFromClaim(link) && chain[i + 1]),
  );
  if ((setter ? protectionSetting(setter) : kept) === false) {
    return setter !== object && isProtectedByDefault(object)
      ? [{ target: refOf(object), mark: 'cleared' }]
      : [];
  }
  const keptCause = kept && `it was protected when it lost its owner. ${SET_FALSE} to allow the delete`;
  const origin = setter ?? chain.findLast(isProtectedByDefault);
  const how = setter ? 'is protected' : 'is protected by default';
  const inherited = origin ? `${describe(origin)} above it ${how}. ${SET_FALSE} on that` : keptCause;
  const own = setter ? OWN_PROTECTION : `that is its default. ${SET_FALSE} to allow the delete`;
  const cause = origin === object ? own : inherited;
  if (!cause) return [];

  const upward = origin === object ? above : [];
  const namespaces = new Set([object, ...upward].flatMap(({ metadata }) => metadata.namespace ?? []));
  const name = describe(object);
  const aboveWant = (link: KubeObject): Want =>
    setter
      ? { target: refOf(link), mark: 'beneath', cause: `${name} beneath it ${how}. ${SET_FALSE} on that` }
      : {
          target: refOf(link),
          mark: 'protected',
          cause: `${name} beneath it ${how}. ${SET_FALSE} here to allow the delete`,
        };
  const insideWant = (namespace: string): Want => {
    const inside = chain.findLast(({ metadata }) => metadata.namespace === namespace) ?? object;
    const cause = `${describe(inside)} in it is protected. Delete that first, or end its protection`;
    return { target: namespaceRef(namespace), mark: 'beneath', cause };
  };
  return [
    { target: refOf(object), mark: 'protected', cause },
    ...upward.map(aboveWant),
    ...[...namespaces].map(insideWant),
  ];
}

export type ProtectionOptions = Readonly<{
  /** Asked of the managed kinds. */
  isProtectedByDefault(object: KubeObject): boolean;
}>;

/** Keeps protection flowing down and summed up. Returns the way to work it out again for an object's tree. */
export function protect(
  { observer, lineage, holds }: Context,
  options: ProtectionOptions,
): (key: string) => void {
  function isProtectedByDefault(object: KubeObject): boolean {
    const xrd = lineage.apiOf(object)?.definition.xrd;
    // A new default does not stop a teardown that is under way.
    const isTooLate = isDeleting(object) && !labelOf(object, LABEL.protected);
    if (xrd) return !isTooLate && (annotationOf(xrd, ANNOTATION.protectByDefault) ?? 'false') !== 'false';
    return lineage.isRunHere(object) && options.isProtectedByDefault(object);
  }

  function isOursToJudge(object: KubeObject): boolean {
    if (lineage.isRunHere(object)) return true;
    const isConnectionSecret =
      object.type === CONNECTION_SECRET_TYPE && !annotationOf(object, ANNOTATION.resourceName);
    if (!labelOf(object, LABEL.owned) || isConnectionSecret) return false;
    const owner = controllerOf(object);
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

  const keysBeneath = (object: KubeObject) =>
    [...inventoryOf(object), compositeRefOf(object) ?? []].flat().map(refKey);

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
      object.metadata.uid,
      [ANNOTATION.protected, ANNOTATION.protectedByClaim, ANNOTATION.binding].map((key) =>
        annotationOf(object, key),
      ),
      [LABEL.owned, LABEL.released].map((key) => labelOf(object, key)),
      [controllerOf(object)?.uid, claimRefOf(object), keysBeneath(object), isProtectedByDefault(object)],
    ]);

  observer.changes$.subscribe(({ object, previous, deleted }) => {
    if (deleted || !previous || inputsOf(previous) !== inputsOf(object)) evaluate(keyOf(object), previous);
  });
  return evaluate;
}
