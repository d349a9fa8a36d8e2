import { commandsOf, type Spell } from '@leafward/inspect/spell';
import { isDeleting, type KubeObject, type ObjectRef, refOf } from '@leafward/model';
import {
  type Branch,
  explain,
  type Finding,
  isInferred,
  needsPerson,
  outlineOf,
  type Plan,
  planDelete,
  type Snapshot,
  stagesOf,
  wasForeground,
} from '@leafward/teardown';
import type { ObjectDocument, Part, Picture, Progress, Why } from './documents.ts';

type Sighting = Readonly<{ snapshot: Snapshot; object: KubeObject }>;

function pictureOf({ snapshot, object }: Sighting): Picture {
  const { root, edges } = outlineOf(snapshot, object);
  return { root, edges: edges.map((edge) => ({ ...edge, inferred: isInferred(edge) })) };
}

/** The tree as it is now, with what has gone since it was last seen. */
function withGone(snapshot: Snapshot, was: Part, known?: Branch): Part {
  const object = snapshot.get(was.object);
  const now = known ?? (object && outlineOf(snapshot, object).root);
  const live = new Map(now?.children.map((child) => [child.key, child]));
  const old = new Set(was.children.map(({ key }) => key));
  const children = [
    ...was.children.map((child) => withGone(snapshot, child, live.get(child.key))),
    ...(now?.children.filter(({ key }) => !old.has(key)) ?? []),
  ];
  if (now && now.state !== 'Missing') return { ...now, children };
  const { key, object: ref, resource } = was;
  // What cannot be read is not known to be gone.
  return {
    key,
    object: ref,
    resource,
    state: snapshot.isHidden(ref) ? 'Hidden' : 'Gone',
    holds: [],
    children,
  };
}

/** The topmost objects that are still there. */
const remainsOf = (snapshot: Snapshot, { object, children }: Part): KubeObject[] => {
  const live = snapshot.get(object);
  return live ? [live] : children.flatMap((child) => remainsOf(snapshot, child));
};

function progressOf(snapshot: Snapshot, plan: Plan): Progress {
  const stages = stagesOf(plan).map(({ title, entries }) => ({
    title,
    total: entries.length,
    done: entries.filter(({ isOver }) => isOver(snapshot)).map(({ id }) => id),
  }));
  return { stages, isOver: stages.every(({ total, done }) => done.length === total) };
}

/** Describes one object from each snapshot in turn. It remembers the last before a delete, to follow the waves. */
export class Chronicle {
  #last: Sighting;
  #teardown?: Readonly<{ plan: Plan; tree: Picture }>;

  constructor(
    first: Sighting,
    private readonly foreground: boolean,
    private readonly spell: Spell,
  ) {
    this.#last = first;
  }

  /** `object` is what has the name now, if anything. */
  describe(snapshot: Snapshot, object: KubeObject | undefined): ObjectDocument {
    if (object && (!isDeleting(object) || object.metadata.uid !== this.#last.object.metadata.uid)) {
      this.#last = { snapshot, object };
      this.#teardown = undefined;
    }
    const last = this.#last;
    if (object && !isDeleting(object))
      return this.#document(snapshot, pictureOf(last), planDelete(snapshot, object, this.foreground));

    const { plan, tree: was } = this.#teardown ?? {
      plan: planDelete(last.snapshot, last.object, object !== undefined && wasForeground(object)),
      tree: pictureOf(last),
    };
    const tree = { ...was, root: withGone(snapshot, was.root) };
    // A hold that was lifted just before the delete may still be in the last snapshot.
    const actual = plan.refused && object ? planDelete(snapshot, object, wasForeground(object)) : plan;
    this.#teardown = { plan: actual, tree };
    return { ...this.#document(snapshot, tree, actual), teardown: progressOf(snapshot, actual) };
  }

  #document(snapshot: Snapshot, tree: Picture, plan: Plan): ObjectDocument {
    const remains = remainsOf(snapshot, tree.root);
    return {
      tree,
      above: this.#above(this.#last.object),
      why: remains.map((object) => this.#why(explain(snapshot, object))),
      plan: { ...plan, causes: plan.causes.map((cause) => this.#why(cause)) },
      commands: this.#commands(tree.root.object),
    };
  }

  #above(object: KubeObject): ObjectRef[] {
    const { snapshot } = this.#last;
    const above: KubeObject[] = [];
    for (let next = snapshot.parentOf(object); next && !above.includes(next); next = snapshot.parentOf(next))
      above.unshift(next);
    return above.map(refOf);
  }

  #why(finding: Finding): Why {
    return {
      ...finding,
      needsPerson: finding.causes.length === 0 && needsPerson(finding),
      remedies: commandsOf(finding.remedies, this.spell),
      causes: finding.causes.map((cause) => this.#why(cause)),
    };
  }

  #commands(object: ObjectRef) {
    const args = this.foreground ? ['--cascade', 'foreground'] : [];
    const purpose = 'show this plan, ask, and then delete';
    return commandsOf([{ purpose, program: 'leafward', verb: 'delete', object, args }], this.spell);
  }
}
