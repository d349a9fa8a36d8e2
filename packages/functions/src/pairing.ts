import {
  ANNOTATION,
  annotationOf,
  describe,
  digString,
  isDeleting,
  type JsonObject,
  type Manifest,
  sameKind,
} from '@leafward/model';
import type { Observed } from './contract.ts';
import { Fault } from './fault.ts';

/** Live objects by resource name. After a change of kind, the old and the new object share one. */
export type Candidates = ReadonlyMap<string, readonly Observed[]>;

export type Pairs = ReadonlyMap<string, Observed>;

export function groupByName(resources: readonly Observed[], nameOf = annotatedName): Candidates {
  const groups = new Map<string, Observed[]>();
  // One that is on its way out yields to its successor.
  for (const observed of resources.toSorted((a, b) => +isDeleting(a.object) - +isDeleting(b.object))) {
    const name = nameOf(observed.object);
    if (name !== undefined) groups.set(name, [...(groups.get(name) ?? []), observed]);
  }
  return groups;
}

function annotatedName(object: Manifest): string | undefined {
  const name = annotationOf(object, ANNOTATION.resourceName);
  // Passing over it would have it pruned.
  if (!name) throw new Fault(`${describe(object)} has lost its annotation ${ANNOTATION.resourceName}`);
  return name;
}

/** Before anything is rendered, the best guess at which object each name stands for. */
export const firstOfEach = (candidates: Candidates): Pairs =>
  new Map([...candidates].flatMap(([name, [first]]) => (first ? [[name, first]] : [])));

export const isSameKind = (resource: JsonObject, object: Manifest): boolean =>
  sameKind(object, { apiVersion: String(resource.apiVersion), kind: String(resource.kind) });

/** The live object for each wanted resource: the one of its name and kind, else the one it was renamed from. */
export function pair(
  wanted: ReadonlyMap<string, Readonly<{ resource: JsonObject }>>,
  candidates: Candidates,
): Pairs {
  const pairs = new Map<string, Observed>();
  const taken = new Set<Observed>();
  const take = (name: string, resource: JsonObject, from: string) => {
    const found = candidates
      .get(from)
      ?.find((other) => !taken.has(other) && isSameKind(resource, other.object));
    if (!found) return;
    pairs.set(name, found);
    taken.add(found);
  };
  for (const [name, { resource }] of wanted) take(name, resource, name);
  for (const [name, { resource }] of wanted) {
    const oldName = digString(resource, 'metadata', 'annotations', ANNOTATION.renamedFrom);
    if (oldName && !pairs.has(name)) take(name, resource, oldName);
  }
  return pairs;
}
