import { isXrd } from '@leafward/authoring/files/typed';
import { composedFilter } from '@leafward/core';
import {
  controllerOf,
  describe,
  describeRef,
  digString,
  groupKindOf,
  type Kind,
  type KubeObject,
  keyOf,
  sameKind,
  selectionOf,
} from '@leafward/model';
import { COMPOSITION, COMPOSITION_REVISION, type CompositionSpec, FUNCTION } from '@leafward/model/api';
import { indexBy } from '@leafward/teardown';
import { namesAsInput, readsOf } from './reads.ts';
import type { Running } from './simulation.ts';

// Which claims and composites a changed object may matter to.

async function instancesOf({ world, incomplete }: Running, kind: Kind): Promise<KubeObject[]> {
  const instances = (await world.synced(kind)).list();
  const gap = world.gapAt(groupKindOf(kind));
  if (gap) incomplete.add(`${gap.message}, so the change may reach more than is shown`);
  return instances;
}

/** The composites whose revision, present or new, passes the test. */
async function usersOf(running: Running, test: (spec: CompositionSpec) => boolean): Promise<KubeObject[]> {
  const { world, caches, apis, incomplete } = running;
  const gap = world.gapAt(groupKindOf(COMPOSITION_REVISION));
  if (gap) incomplete.add(`${gap.message}, so the change may reach more than is shown`);
  const specOf = (revision: KubeObject) => COMPOSITION_REVISION.parse(revision).spec;
  const passing = caches.revisions.list().filter((revision) => test(specOf(revision)));
  const byApi = indexBy(passing, (revision) => groupKindOf(specOf(revision).compositeTypeRef));
  const users = [...byApi].map(async ([groupKind, revisions]) => {
    const kind = apis.find(groupKind)?.definition.composite;
    const names = new Set(revisions.map(({ metadata }) => metadata.name));
    const uses = (it: KubeObject) => names.has(selectionOf(it).compositionRevisionRef?.name ?? '');
    return kind ? (await instancesOf(running, kind)).filter(uses) : [];
  });
  return (await Promise.all(users)).flat();
}

/** Those that may read objects of this kind. A function that is not built in may read any that is in the files. */
export const readersOf = (running: Running, kind: Kind, isInFiles: boolean): Promise<KubeObject[]> =>
  usersOf(running, (spec) => namesAsInput(readsOf(spec), kind) || (isInFiles && readsOf(spec).isOpaque));

/** Those that the change of this object reaches for certain, or undefined if that depends on who reads it. */
export async function reachOf(running: Running, changed: KubeObject): Promise<KubeObject[] | undefined> {
  const { world, apis, warnings } = running;
  const { name } = changed.metadata;
  const owner = controllerOf(changed);
  if (owner && apis.of(owner))
    warnings.add(
      `${describeRef(owner)} has composed it, and will set back the fields that it renders`,
      describe(changed),
    );
  if (apis.of(changed)) return [changed];
  if (sameKind(changed, FUNCTION))
    return usersOf(running, ({ pipeline = [] }) =>
      pipeline.some(({ functionRef }) => functionRef.name === name),
    );
  if (isXrd(changed)) {
    const definition = apis.all.find((it) => keyOf(it.definition.xrd) === keyOf(changed))?.definition;
    const kinds = [definition?.claim, definition?.composite].flatMap((kind) => kind ?? []);
    return (await Promise.all(kinds.map((kind) => instancesOf(running, kind)))).flat();
  }
  if (!sameKind(changed, COMPOSITION)) return undefined;
  const { spec } = COMPOSITION.parse(changed);
  const type = spec.compositeTypeRef;
  const kind = apis.of(type)?.definition.composite;
  if (!kind) warnings.add(`no XRD defines ${digString(type, 'kind')}`, describe(changed));
  // What the passes will ask for is read meanwhile.
  const claim = apis.of(type)?.definition.claim;
  if (claim) world.cache(claim);
  for (const composed of kind ? readsOf(spec).kinds : []) world.cache(composed, composedFilter(composed));
  const composites = kind ? await instancesOf(running, kind) : [];
  return composites.filter((it) => (selectionOf(it).compositionRef?.name ?? name) === name);
}
