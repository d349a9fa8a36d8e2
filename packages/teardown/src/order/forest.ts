import { isClaim, type KubeObject, keyOf, type Manifest, type Tree } from '@leafward/model';
import type { Edge, Link } from './edge.ts';

/** The top of a tree, which may be gone already. */
export type Root = Readonly<{ object: Manifest; children: readonly Tree[] }>;

/** Where an edge is decided: by the nearest owner that has both of its ends beneath it. */
export type Place = Readonly<{
  owner: string;
  /** How many composites there are from the top of the tree down to the owner. */
  depth: number;
  link: Link;
}>;

/** Trees, indexed by the keys of their members. */
export class Forest {
  readonly objects = new Map<string, Manifest>();
  /** All objects but the tops of the trees. */
  readonly composed = new Map<string, KubeObject>();
  /** The members that have something beneath them. */
  readonly owners: Root[] = [];
  readonly #paths = new Map<string, readonly string[]>();
  readonly #depths = new Map<string, number>();

  constructor(trees: readonly Root[]) {
    for (const tree of trees) this.#add(tree, [], 0);
  }

  /** The keys from the top of the object's tree down to its own. */
  pathTo(key: string): readonly string[] {
    return this.#paths.get(key) ?? [key];
  }

  isOwner(key: string): boolean {
    return this.#depths.has(key);
  }

  /** Undefined if the ends are in different trees, or one is above the other. */
  placeOf(edge: Edge): Place | undefined {
    const [down, other] = [this.pathTo(edge.from), this.pathTo(edge.to)];
    const fork = down.findIndex((key, i) => key !== other[i]);
    const [owner, from, to] = [down[fork - 1], down[fork], other[fork]];
    if (!owner || !from || !to) return undefined;
    return { owner, depth: this.#depths.get(owner) ?? 0, link: { from, to, edge } };
  }

  #add(tree: Root, above: readonly string[], depthAbove: number): void {
    const key = keyOf(tree.object);
    if (this.objects.has(key)) return;
    const path = [...above, key];
    this.objects.set(key, tree.object);
    this.#paths.set(key, path);
    if (tree.children.length === 0) return;
    const depth = isClaim(tree.object) ? depthAbove : depthAbove + 1;
    this.#depths.set(key, depth);
    this.owners.push(tree);
    for (const child of tree.children) {
      this.composed.set(keyOf(child.object), child.object);
      this.#add(child, path, depth);
    }
  }
}
