import {
  ANNOTATION,
  annotationList,
  conditionOf,
  conditionsOf,
  dig,
  digString,
  type HoldReason,
  isComposite,
  isDeleting,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  membersOf,
  type ObjectRef,
  pendingStepsOf,
  refKey,
  refOf,
  refsBeneath,
  stepsOf,
  type Tree,
} from '@leafward/model';
import { isPackage, packageTypeOf } from '@leafward/model/api';
import type { Edge } from './order/edge.ts';
import { ailmentOf } from './packages/health.ts';
import {
  dependenciesOf,
  installedBy,
  isActiveRevision,
  isPartOfPackage,
  isRevision,
  revisionsOf,
} from './packages/relations.ts';
import { linksIn } from './situation.ts';
import type { Snapshot } from './snapshot.ts';
import { blockerOnStep, hasFailed } from './steps.ts';
import { resourceNameOf } from './tree.ts';
import { failureOf, pauseOf } from './waits.ts';
import { failedCheckOf } from './why/live.ts';

export type State =
  | 'Ready'
  | 'Exists'
  | 'NotReady'
  | 'Failing'
  | 'Paused'
  | 'Deleting'
  | 'Released'
  | 'Pending'
  | 'Missing'
  | 'Hidden'
  | 'Unreadable';

export type Branch = Readonly<{
  /** What edges call it. */
  key: string;
  object: ObjectRef;
  resource?: string;
  state: State;
  message?: string;
  since?: string;
  holds: readonly HoldReason[];
  /** Its composite no longer wants it, and keeps it until someone approves the prune. */
  withheld?: true;
  /** It is made when its composite's teardown begins, and is `Pending` until then. */
  beforeDelete?: true;
  children: readonly Branch[];
}>;

export type Outline = Readonly<{ root: Branch; edges: readonly Edge[] }>;

/** Packages, revisions and what they install have other conditions. */
function stateWithoutReady(object: KubeObject): Pick<Branch, 'state' | 'message' | 'since'> {
  if (!isPartOfPackage(object)) return { state: 'Exists' };
  if ((isRevision(object) && !isActiveRevision(object)) || dig(object, 'spec', 'state') === 'Inactive')
    return { state: 'Exists', message: 'inactive' };
  const isPackaged = !!packageTypeOf(object);
  const { status, message, reason, lastTransitionTime } =
    (isPackaged ? ailmentOf(object) : conditionOf(object, 'Established')) ?? {};
  if (status && status !== 'True')
    return {
      state: status === 'False' ? 'Failing' : 'NotReady',
      message: message ?? reason,
      since: lastTransitionTime,
    };
  const hasReported = isPackaged ? conditionsOf(object).length > 0 : !!status;
  const image = digString(object, 'spec', 'package') ?? conditionOf(object, 'RuntimeHealthy')?.message;
  return { state: hasReported ? 'Ready' : 'Exists', message: image };
}

function stateOf(object: KubeObject): Pick<Branch, 'state' | 'message' | 'since'> {
  const failure = failureOf(object);
  const ready = conditionOf(object, 'Ready');
  const trouble = pauseOf(object) ?? failure?.message;
  if (isDeleting(object))
    return { state: 'Deleting', message: trouble, since: object.metadata.deletionTimestamp };
  if (pauseOf(object)) return { state: 'Paused' };
  if (failure) return { state: 'Failing', message: trouble, since: failure.lastTransitionTime };
  if (labelOf(object, LABEL.released)) return { state: 'Released' };
  if (!ready) return stateWithoutReady(object);
  if (ready.status === 'True') return { state: 'Ready' };
  return { state: 'NotReady', message: ready.message ?? ready.reason, since: ready.lastTransitionTime };
}

function stateOfUnseen(snapshot: Snapshot, ref: ObjectRef): Pick<Branch, 'state' | 'message'> {
  if (!snapshot.isHidden(ref)) return { state: 'Missing' };
  const fault = snapshot.faultOf(ref);
  return fault ? { state: 'Unreadable', message: fault.message } : { state: 'Hidden' };
}

/** Marks the children that are `before-delete` steps, and adds those that have yet to be made. */
function withSteps(owner: KubeObject, children: readonly Branch[]): Branch[] {
  const branches = new Map(children.map((branch) => [branch.key, branch]));
  const pending = new Set(pendingStepsOf(owner).map(({ name }) => name));
  for (const step of stepsOf(owner)) {
    const key = refKey(step.ref);
    const planned: Branch = {
      key,
      object: step.ref,
      resource: step.name,
      state: 'Pending',
      holds: [],
      children: [],
    };
    const branch = branches.get(key) ?? (pending.has(step.name) ? planned : undefined);
    const { message, since } = blockerOnStep(owner, step) ?? {};
    const failure =
      pending.has(step.name) && hasFailed(owner, step) && ({ state: 'Failing', message, since } as const);
    if (branch) branches.set(key, { ...branch, ...failure, beforeDelete: true });
  }
  return [...branches.values()];
}

function branchOf(snapshot: Snapshot, { object, children }: Tree): Branch {
  // What a deleting owner still lists and cannot be found is gone, not missing.
  const unseen = refsBeneath(object)
    .filter((ref) => snapshot.isHidden(ref) || (!snapshot.get(ref) && !isDeleting(object)))
    .map(
      (ref): Branch => ({
        key: refKey(ref),
        object: ref,
        ...stateOfUnseen(snapshot, ref),
        holds: [],
        children: [],
      }),
    );
  const withheld = new Set(isDeleting(object) ? [] : annotationList(object, ANNOTATION.withheld));
  function childBranch(child: Tree): Branch {
    const branch = branchOf(snapshot, child);
    const failedCheck =
      branch.state === 'Exists' && !isDeleting(object) && failedCheckOf(object, child.object);
    return {
      ...branch,
      ...(failedCheck && { state: 'NotReady', since: failedCheck.since }),
      ...(withheld.has(child.object.metadata.uid) && { withheld: true }),
    };
  }
  const branches = [...children.map(childBranch), ...unseen];
  return {
    key: keyOf(object),
    object: refOf(object),
    resource: resourceNameOf(object),
    ...stateOf(object),
    holds: snapshot.holdsOn(object).map(({ reason }) => reason),
    children: isComposite(object) && snapshot.isLeafwards(object) ? withSteps(object, branches) : branches,
  };
}

/** A package's revisions, what the active one has installed, and the packages that it needs. Each shows once. */
function treeOfPackage(snapshot: Snapshot, pkg: KubeObject, shown = new Set<KubeObject>()): Tree {
  const leaf = (object: KubeObject): Tree => ({ object, children: [] });
  if (shown.has(pkg)) return leaf(pkg);
  const installed = shown.size === 0 ? installedBy(snapshot, pkg) : [];
  shown.add(pkg);
  const revisions = revisionsOf(snapshot, pkg).map((object) => ({
    object,
    children: isActiveRevision(object) ? installed.map(leaf) : [],
  }));
  const needed = dependenciesOf(snapshot, pkg).map((dependency) =>
    treeOfPackage(snapshot, dependency, shown),
  );
  return { object: pkg, children: [...revisions, ...needed] };
}

/** The live tree beneath an object, and who in it depends on whom. */
export function outlineOf(snapshot: Snapshot, object: KubeObject): Outline {
  const tree = isPackage(object) ? treeOfPackage(snapshot, object) : snapshot.treeOf(object);
  const links = membersOf(tree)
    .filter(isComposite)
    .flatMap((composite) => linksIn(snapshot, composite));
  // Of several edges between one pair, a declared one comes first.
  const edges = new Map(links.toReversed().map(({ edge }) => [`${edge.from} ${edge.to}`, edge]));
  return { root: branchOf(snapshot, tree), edges: [...edges.values()].reverse() };
}
