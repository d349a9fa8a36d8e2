import {
  ANNOTATION,
  annotationOf,
  conditionOf,
  describeRef,
  isComposite,
  isDeleting,
  type Kind,
  type KubeObject,
  type ObjectRef,
  refOf,
  selectionOf,
  stateShownBy,
} from '@leafward/model';
import { COMPOSITION, predecessorOf } from '@leafward/model/api';
import {
  configRefOf,
  explain,
  type Finding,
  needsPerson,
  type Remedy,
  type Snapshot,
  unconfirmed,
} from '@leafward/teardown';
import type { RootCause } from './document.ts';

/** A cloud's database or cluster can take this long to make, and this long to delete. */
const CREATE_PATIENCE_MS = 30 * 60_000;
const DELETE_PATIENCE_MS = 2 * 60 * 60_000;

type State = RootCause['state'];

/** What someone has chosen, or what ends by itself. */
const CALM: readonly State[] = ['Paused', 'Grace', 'Released', 'Deleting', 'Creating'];

export const needsAttention = (state: State): boolean => !CALM.includes(state);

/** One root cause, as it shows beneath one member. */
export type Trouble = Readonly<{
  state: State;
  /** Absent for a fault of the platform itself. */
  member?: KubeObject;
  finding: Omit<Finding, 'reason' | 'causes'>;
  /** What others may have in common with it. Without one, that is its kind. */
  subject?: ObjectRef;
  /** The commands about the subject. */
  remedies?: readonly Remedy[];
  /** The names that its message may have because it is about this object, and no other. */
  names?: readonly string[];
}>;

export type Surroundings = Readonly<{
  snapshot: Snapshot;
  configKinds: readonly (Kind & Readonly<{ namespaced: boolean }>)[];
  now: number;
}>;

/** A finding, and the findings that lead to it, outermost first. */
type Trail = Readonly<{ finding: Finding; above: readonly Finding[] }>;

/** The leaves, and what is a matter of its own whatever lies beneath it. Rollouts are judged for the whole fleet. */
function trailsIn(finding: Finding, above: readonly Finding[] = []): Trail[] {
  const { reason, causes, repeats, advisory } = finding;
  if (repeats || reason === 'RolloutHalted' || (advisory && reason !== 'Released')) return [];
  const beneath = causes.flatMap((cause) => trailsIn(cause, [...above, finding]));
  const isOwn = reason === 'Released' || reason === 'Error' || (beneath.length === 0 && reason !== 'Ready');
  return isOwn ? [{ finding, above }, ...beneath] : beneath;
}

const refIn = ({ object: { apiVersion, kind, name, namespace } }: Finding): ObjectRef | undefined =>
  apiVersion && name ? { apiVersion, kind, name, namespace } : undefined;

const isOlder = (since: string | undefined, ms: number, now: number) => now - Date.parse(since ?? '') > ms;

function stateOf(member: KubeObject, { finding }: Trail, { snapshot, now }: Surroundings): State | undefined {
  const { reason, since } = finding;
  if (reason === 'Released') return annotationOf(member, ANNOTATION.deleteAfter) ? 'Grace' : 'Released';
  if (isDeleting(member)) {
    const isOverdue = isOlder(since ?? member.metadata.deletionTimestamp, DELETE_PATIENCE_MS, now);
    return needsPerson(finding) || isOverdue ? 'Stuck' : 'Deleting';
  }
  if (reason === 'Error' || reason === 'ProviderError') return 'Failing';
  if (reason === 'PruneWithheld') return 'Withheld';
  if (reason === 'Paused') return 'Paused';
  if (needsPerson(finding)) return 'Blocked';
  // What remains is a prune under way, which leaves its owner as it is.
  if (reason !== 'NotReady') return isOlder(since, DELETE_PATIENCE_MS, now) ? 'Blocked' : undefined;
  const object = snapshot.get(refIn(finding));
  const wasReady =
    stateShownBy(member) === 'Unready' || conditionOf(object, 'Ready')?.reason === 'Unavailable';
  const isOverdue = isOlder(object?.metadata.creationTimestamp ?? since, CREATE_PATIENCE_MS, now);
  return wasReady || isOverdue ? 'Unready' : 'Creating';
}

function subjectOf(
  member: KubeObject,
  { finding, above }: Trail,
  around: Surroundings,
): Pick<Trouble, 'subject' | 'remedies'> {
  const { snapshot, configKinds } = around;
  const object = snapshot.get(refIn(finding));
  if (finding.reason === 'ProviderError') {
    // A blocker has none of the provider's text, so nothing shows that another claim has the same fault.
    if (!object) return { subject: refOf(member) };
    const config = configRefOf(object, configKinds);
    if (!config) return {};
    const purpose = 'mend the cause, and each resource is tried again; for the settings that they share';
    return {
      subject: config,
      remedies: [{ purpose, program: 'kubectl', verb: 'describe', object: config, args: [] }],
    };
  }
  if (['InUse', 'Protected', 'Cycle'].includes(finding.reason)) return { subject: refIn(finding) };
  if (!['Error', 'PruneWithheld', 'NotComposed'].includes(finding.reason)) return {};
  // A bad setting on the object itself is none of its Composition's doing.
  if (/^metadata\.(annotations|labels)\[/.test(finding.message)) return { subject: refIn(finding) };
  const composite = [...above, finding]
    .map((it) => snapshot.get(refIn(it)))
    .findLast((it) => it && isComposite(it));
  const name = composite && selectionOf(composite).compositionRef?.name;
  return { subject: name ? { apiVersion: COMPOSITION.apiVersion, kind: COMPOSITION.kind, name } : undefined };
}

function namesOf({ finding, above }: Trail, { snapshot }: Surroundings): string[] {
  const object = snapshot.get(refIn(finding));
  const path = [...above, finding].flatMap((it) => [it.object.name, it.object.namespace]);
  return [...path, object && annotationOf(object, ANNOTATION.externalName)].flatMap((name) => name ?? []);
}

/** In a tree, "it" is the line above. Here there is no such line. */
function messageOf({ finding: { reason, message }, above }: Trail): string {
  const used = reason === 'InUse' && above.length > 0 && refIn(above.at(-1) as Finding);
  return used ? message.replace(/^uses it\b/, () => `uses ${describeRef(used)}`) : message;
}

/** The root causes that `why` would give for one member. */
export function troublesOf(member: KubeObject, around: Surroundings): Trouble[] {
  const troubleOf = (trail: Trail): Trouble[] => {
    const state = stateOf(member, trail, around);
    if (!state) return [];
    const finding = { ...trail.finding, message: messageOf(trail) };
    return [{ state, member, finding, names: namesOf(trail, around), ...subjectOf(member, trail, around) }];
  };
  const found = explain(around.snapshot, member);
  // The ReleasedComposite that it waits for is a member too, and has those causes.
  const troubles = trailsIn(predecessorOf(member) ? { ...found, causes: [] } : found).flatMap(troubleOf);
  const silence = troubles.length === 0 && unconfirmed(member);
  if (silence) return troubleOf({ finding: silence, above: [] });
  // Beside a fault, what merely waits is taken to wait for that.
  const isWaiting = ({ state }: Trouble) => ['Unready', 'Creating', 'Deleting'].includes(state);
  const hasFault = troubles.some((it) => needsAttention(it.state) && !isWaiting(it));
  return hasFault ? troubles.filter((it) => !isWaiting(it)) : troubles;
}
