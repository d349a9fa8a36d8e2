import { claimRefOf, compositeRefOf, inventoryOf, isClaim, isComposite } from './composite.ts';
import { ANNOTATION, LABEL } from './keys.ts';
import {
  annotationOf,
  type KubeObject,
  keyOf,
  labelOf,
  type Manifest,
  type ObjectRef,
  refKey,
} from './object.ts';
import { isOwnedBy, ownersOf } from './ownership.ts';

// Who is above or beneath an object. A claim is above its composite, and a composite above its resources.
//
// A link counts only if both ends name each other. Whoever may edit one object can point it at anything, and must
// not thereby delete, protect or read what is another's.

/** An object and what lies beneath it, to any depth. */
export type Tree = Readonly<{ object: KubeObject; children: readonly Tree[] }>;

/** Looks an object up. The reference may carry a namespace although its kind has none. */
export type Find = (ref: ObjectRef) => KubeObject | undefined;
export type Read = (ref: ObjectRef) => Promise<KubeObject | undefined>;

const inventories = new WeakMap<Manifest, ReadonlySet<string>>();

function inventoryKeysOf(composite: Manifest): ReadonlySet<string> {
  const known = inventories.get(composite);
  if (known) return known;
  const refs = inventoryOf(composite);
  // An entry for a cluster-scoped object may carry a namespace. A namespaced composite has no such resources.
  const clusterScoped = composite.metadata.namespace
    ? []
    : refs.map((ref) => ({ ...ref, namespace: undefined }));
  const keys = new Set([...refs, ...clusterScoped].map(refKey));
  inventories.set(composite, keys);
  return keys;
}

/** The composite lists the object, and the object names this very composite as an owner. */
export const isComposedBy = (object: Manifest, composite: Manifest): boolean =>
  isOwnedBy(object, composite) && isComposite(composite) && inventoryKeysOf(composite).has(keyOf(object));

/** Each names the other, and the composite has been neither released nor bound to an earlier claim of that name. */
export function isBoundTo(composite: Manifest, claim: Manifest): boolean {
  const names = (ref: ObjectRef | undefined, object: Manifest) =>
    ref !== undefined && refKey(ref) === keyOf(object);
  // Crossplane records no binding. After a restore, the claim's annotation stands in for its old UID.
  const bindings = [undefined, claim.metadata.uid, annotationOf(claim, ANNOTATION.binding)];
  return (
    names(claimRefOf(composite), claim) &&
    names(compositeRefOf(claim), composite) &&
    !labelOf(composite, LABEL.released) &&
    bindings.includes(annotationOf(composite, ANNOTATION.binding))
  );
}

export const isParentOf = (parent: Manifest, child: Manifest): boolean =>
  isClaim(parent) ? isBoundTo(child, parent) : isComposedBy(child, parent);

/** What an object says is directly above it. Only `isParentOf` can confirm that. */
export function refsAbove(object: Manifest): ObjectRef[] {
  const { namespace } = object.metadata;
  const owners = ownersOf(object).map(({ apiVersion, kind, name }) => ({
    apiVersion,
    kind,
    name,
    namespace,
  }));
  const claim = isComposite(object) ? claimRefOf(object) : undefined;
  return claim ? [claim, ...owners] : owners;
}

/** What an object says is directly beneath it. Only `isParentOf` can confirm that. */
export function refsBeneath(object: Manifest): ObjectRef[] {
  if (isClaim(object)) return [compositeRefOf(object) ?? []].flat();
  return isComposite(object)
    ? [...new Map(inventoryOf(object).map((ref) => [refKey(ref), ref])).values()]
    : [];
}

type Found = readonly (KubeObject | undefined)[];

const parentAmong = (found: Found, child: KubeObject) =>
  found.find((parent) => parent && isParentOf(parent, child));

const childrenAmong = (found: Found, parent: KubeObject) =>
  found.flatMap((child) => (child && isParentOf(parent, child) ? [child] : []));

/** Links can be edited into a loop. */
const isAmong = (objects: readonly KubeObject[], { metadata }: KubeObject) =>
  objects.some((object) => object.metadata.uid === metadata.uid);

export const parentOf = (object: KubeObject, find: Find): KubeObject | undefined =>
  parentAmong(refsAbove(object).map(find), object);

export const childrenOf = (object: KubeObject, find: Find): KubeObject[] =>
  childrenAmong(refsBeneath(object).map(find), object);

/** The composites and claims above the object, nearest first. */
export function ancestorsOf(object: KubeObject, find: Find): KubeObject[] {
  const chain = [object];
  for (const member of chain) {
    const parent = parentOf(member, find);
    if (parent && !isAmong(chain, parent)) chain.push(parent);
  }
  return chain.slice(1);
}

export function treeOf(object: KubeObject, find: Find, above: readonly KubeObject[] = []): Tree {
  const path = [...above, object];
  const children = childrenOf(object, find).filter((child) => !isAmong(path, child));
  return { object, children: children.map((child) => treeOf(child, find, path)) };
}

export const membersOf = ({ object, children }: Tree): KubeObject[] => [
  object,
  ...children.flatMap(membersOf),
];

// The same, for a caller whose lookups take time.

const readAll = (refs: readonly ObjectRef[], read: Read) => Promise.all(refs.map((ref) => read(ref)));

export const readChildren = async (object: KubeObject, read: Read): Promise<KubeObject[]> =>
  childrenAmong(await readAll(refsBeneath(object), read), object);

export async function readAncestors(object: KubeObject, read: Read): Promise<KubeObject[]> {
  const chain = [object];
  for (const member of chain) {
    const parent = parentAmong(await readAll(refsAbove(member), read), member);
    if (parent && !isAmong(chain, parent)) chain.push(parent);
  }
  return chain.slice(1);
}

export async function readTree(
  object: KubeObject,
  read: Read,
  above: readonly KubeObject[] = [],
): Promise<Tree> {
  const path = [...above, object];
  const children = (await readChildren(object, read)).filter((child) => !isAmong(path, child));
  return { object, children: await Promise.all(children.map((child) => readTree(child, read, path))) };
}
