import {
  ANNOTATION,
  annotationOf,
  groupKindOf,
  isClaim,
  isLeafwardKind,
  type KubeObject,
  keyOf,
  type Manifest,
  membersOf,
  neededBecause,
  recordedNeedsOf,
  SECRET,
  sameKind,
  type Tree,
} from '@leafward/model';
import { indexBy } from '../collections.ts';
import { inferEdges } from '../infer/infer.ts';
import { CONNECTION_SECRET_NAMESPACE } from '../infer/mentions.ts';
import { isGuard, isManaged, isProviderConfig } from '../kinds.ts';
import { mayHaveNeed } from '../needs.ts';
import type { Arc } from './cycles.ts';
import { breakDeadlocks, type Constraint } from './deadlocks.ts';
import { declaredEdges } from './declared.ts';
import { type Edge, isInferred, type Link } from './edge.ts';
import { Forest, type Root } from './forest.ts';
import { guardEdges, type UsageIndex, usageEdges } from './usages.ts';

/** The order in which one owner's children have to go. */
export type Order = Readonly<{
  /** Between the children. */
  links: readonly Link[];
  /** Links between nested composites that need parts of each other. Only the two ends of each edge wait. */
  nestedLinks: readonly Link[];
  /** Inferred, and given up because they lay on a cycle. */
  dropped: readonly Link[];
  /** The edges to the children that no link covers: those from the rest of the tree, and the nested ones. */
  demands: readonly Edge[];
  /** Edges from the rest of the tree to the owner itself, or to a composite above it. */
  demandsOnOwner: readonly Edge[];
  /** The keys of the objects that something waits for, with all that lies beneath them. */
  awaited: ReadonlySet<string>;
  /** What is composed, and has to stay if this child does, or something beneath it. */
  essentialsOf(child: Manifest): KubeObject[];
  /** From a resource to something that its provider needs, where the resource itself waits for that to go. */
  contradictedNeeds: readonly Arc[];
  /** The cycles that are left, all of them declared, under the key of each member. */
  cycles: ReadonlyMap<string, readonly string[]>;
}>;

/** Kubernetes, a provider or a hold makes the dependency outlast its dependent, whatever the order of the deletes. */
const isEnforced = ({ source }: Edge, dependent: Manifest | undefined) =>
  ['provider-config', 'container', 'binding'].includes(source) ||
  (dependent !== undefined && isLeafwardKind(dependent) && ['reference', 'secret'].includes(source));

/**
 * Deleting its Namespace or CRD would take the dependent along. Its ProviderConfig cannot go while it is there, and
 * it could never be deleted without the Secrets that this reads.
 */
function isEssential({ from, to, source, via }: Edge, { objects }: Forest): boolean {
  if (source === 'container') return via !== CONNECTION_SECRET_NAMESPACE;
  const [config, secret] = [objects.get(from), objects.get(to)];
  const isCredential =
    !!config && isProviderConfig(config) && !isManaged(config) && !!secret && sameKind(secret, SECRET);
  return source === 'provider-config' || (source === 'secret' && isCredential);
}

/** What an owner's Composition declares and its objects show, as far as it concerns two of its children. */
function constraintsOf(forest: Forest, { object: owner, children }: Root): Constraint[] {
  if (children.length < 2 || isClaim(owner)) return [];
  const key = keyOf(owner);
  const infers = annotationOf(owner, ANNOTATION.inferOrder) !== 'false';
  const siblings = children.map(({ object }) => object);
  return [...declaredEdges(owner, siblings), ...inferEdges(children.flatMap(membersOf))].flatMap((edge) => {
    const place = forest.placeOf(edge);
    if (place?.owner !== key) return [];
    const enforced = isEnforced(edge, forest.objects.get(edge.from));
    return [{ edge, place, enforced, ignored: isInferred(edge) && !infers }];
  });
}

/** From each resource to whatever in its tree may be held because its provider needs it. */
function suspectedNeeds(forest: Forest): Arc[] {
  const members = [...forest.composed];
  const needed = members.filter(([, object]) => neededBecause(object));
  const inTree = (key: string, groupKind: string) => `${forest.pathTo(key)[0]} ${groupKind}`;
  const byKind = indexBy(needed.length > 0 ? members : [], ([key, object]) =>
    inTree(key, groupKindOf(object)),
  );
  return needed.flatMap(([to, object]) =>
    recordedNeedsOf(object).flatMap((need) =>
      need.kinds
        .flatMap((groupKind) => byKind.get(inTree(to, groupKind)) ?? [])
        .flatMap(([from, resource]) => (from !== to && mayHaveNeed(resource, need) ? [{ from, to }] : [])),
    ),
  );
}

/**
 * The order of every owner in these trees. They are worked out together, since a cycle can lead through several
 * composites, and by way of Usages and guards through several trees.
 */
export function ordersOf(
  trees: readonly Root[],
  usagesOf: UsageIndex,
  guards: readonly Manifest[] = [],
): (owner: Manifest) => Order {
  const forest = new Forest(trees);
  const objects = [...forest.objects.values()];
  const allGuards = new Map([...guards, ...objects.filter(isGuard)].map((guard) => [keyOf(guard), guard]));
  const held = [...usageEdges(forest.objects.keys(), usagesOf), ...guardEdges(allGuards.values(), objects)]
    // An owner is deleted before its resources and outlasts them, whatever is declared between the two.
    .filter(({ from, to }) => !forest.pathTo(from).includes(to) && !forest.pathTo(to).includes(from))
    .map((edge): Constraint => ({ edge, place: forest.placeOf(edge) }));
  const { kept, dropped, nested, contradicted, cycles } = breakDeadlocks(
    forest,
    [...held, ...forest.owners.flatMap((owner) => constraintsOf(forest, owner))],
    suspectedNeeds(forest),
  );

  const byOwner = (constraints: readonly Constraint[]) => {
    const index = indexBy(constraints, ({ place }) => place?.owner);
    return (owner: string) => (index.get(owner) ?? []).flatMap(({ place }) => place?.link ?? []);
  };
  const linksOf = byOwner(kept.filter((constraint) => !nested.has(constraint)));
  const nestedLinksOf = byOwner([...nested]);
  const droppedOf = byOwner(dropped);
  const placed = kept.flatMap(({ place }) => place?.link ?? []);
  const awaited = new Set<string>();
  for (const { from, edge } of placed) {
    const path = forest.pathTo(edge.from);
    for (const key of path.slice(path.indexOf(from))) awaited.add(key);
  }
  const nestedEdges = new Set([...nested].map(({ edge }) => edge));
  const demanded = placed.filter(({ edge }) => !cycles.get(edge.to)?.includes(edge.from));
  const byTarget = indexBy(demanded, ({ edge }) => edge.to);
  const byParent = indexBy(
    demanded.filter(({ to, edge }) => nestedEdges.has(edge) || to !== edge.to),
    ({ edge }) => forest.pathTo(edge.to).at(-2),
  );
  const essentials = indexBy(
    placed.filter(({ edge }) => isEssential(edge, forest)),
    ({ edge }) => forest.pathTo(edge.from).filter((key) => !forest.pathTo(edge.to).includes(key)),
  );
  const essentialsOf = (child: Manifest) => [
    ...new Set(essentials.get(keyOf(child))?.flatMap(({ edge }) => forest.composed.get(edge.to) ?? [])),
  ];
  const edgesOf = (links: readonly Link[] = []) => links.map(({ edge }) => edge);

  return (owner) => {
    const key = keyOf(owner);
    return {
      links: linksOf(key),
      nestedLinks: nestedLinksOf(key),
      dropped: droppedOf(key),
      demands: edgesOf(byParent.get(key)),
      demandsOnOwner: forest.pathTo(key).flatMap((above) => edgesOf(byTarget.get(above))),
      awaited,
      essentialsOf,
      contradictedNeeds: contradicted,
      cycles,
    };
  };
}

/** What lies around an owner's own children, and can bear on their order. */
export type Surroundings = Readonly<{
  /** The tree that the owner is nested in, and the trees that it uses. */
  trees: readonly Tree[];
  /** The guards whose subjects are in these trees. */
  guards: readonly Manifest[];
}>;

/** The order of one owner's children, which count as given, whatever the surrounding trees say of them. */
export function orderOf(
  owner: Manifest,
  children: readonly Tree[],
  usagesOf: UsageIndex,
  { trees, guards }: Surroundings = { trees: [], guards: [] },
): Order {
  const isOwner = (object: Manifest) => object.metadata.uid === owner.metadata.uid;
  const grafted = (tree: Tree): Tree =>
    isOwner(tree.object)
      ? {
          object: { ...tree.object, ...owner, metadata: { ...tree.object.metadata, ...owner.metadata } },
          children,
        }
      : { object: tree.object, children: tree.children.map(grafted) };
  const own = trees.flatMap(membersOf).some(isOwner) ? [] : [{ object: owner, children }];
  return ordersOf([...own, ...trees.map(grafted)], usagesOf, guards)(owner);
}
