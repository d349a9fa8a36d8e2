import {
  ANNOTATION,
  annotationOf,
  claimRefOf,
  type KubeObject,
  keyOf,
  type ObjectRef,
  once,
  readAncestors,
  refKey,
  refOf,
} from '@leafward/model';
import type { Member, Place, Running, Tree } from './simulation.ts';

/** A claim or composite. */
async function instanceAt({ apis, world }: Running, ref: ObjectRef): Promise<KubeObject | undefined> {
  const definition = apis.of(ref)?.definition;
  const kind = definition?.claim?.kind === ref.kind ? definition.claim : definition?.composite;
  const cache = kind && (await world.synced(kind));
  return cache?.get(ref.name, ref.namespace) ?? cache?.get(ref.name);
}

export const beneath = (outer: string | undefined, name: string | undefined): string | undefined =>
  [outer, name].filter(Boolean).join('/') || undefined;

export async function placeOf(running: Running, instance: KubeObject): Promise<Place> {
  const above = await readAncestors(instance, (ref) => instanceAt(running, ref));
  const lineage = [instance, ...above].reverse();
  const top = above.at(-1) ?? instance;
  // A claim that the user may not read is known by its composite.
  const claim = claimRefOf(top);
  const root = claim && running.world.gapAt(refKey(claim)) ? claim : refOf(top);
  const tree = once(
    running.trees,
    refKey(root),
    (): Tree => ({
      root,
      engine: 'Leafward',
      members: new Map(),
      obstacles: new Map(),
      names: new Set(),
      unrendered: new Map(),
      departures: [],
      awaited: new Map(),
      redactors: [],
    }),
  );
  const names = lineage.flatMap(({ metadata }) => [metadata.name, metadata.uid]);
  for (const name of names) tree.names.add(name);
  return {
    instance,
    tree,
    parent: above[0],
    resource: lineage
      .slice(1)
      .reduce<string | undefined>(
        (path, it) => beneath(path, annotationOf(it, ANNOTATION.resourceName)),
        undefined,
      ),
    names: [root.name, root.namespace ?? '', ...names],
  };
}

/** Has the report look at this object. `owner` tells apart the Secrets of a claim and of its composite. */
export function enlist(
  tree: Tree,
  object: KubeObject,
  details: Omit<Member, 'role'> & { owner?: string },
): void {
  const { owner = '', ...member } = details;
  tree.members.set(keyOf(object), { ...member, role: `${member.resource ?? ''} ${owner} ${object.kind}` });
}
