import { groupKindOf, type KubeObject, keyOf, refKey, refOf, sha256 } from '@leafward/model';
import { indexBy, type Remedy, type UnreadableKind } from '@leafward/teardown';
import { commandsOf, type Spell } from '../spell.ts';
import {
  FLEET_STATES,
  type FleetState,
  type Member,
  type Occurrence,
  type RootCause,
  type StatusDocument,
} from './document.ts';
import { type Absences, absenceTroublesOf } from './leaders.ts';
import { type Branch, isServed, readyMemberOf } from './members.ts';
import { platformTroublesOf, unreadableTrouble } from './platform.ts';
import { needsAttention, type Surroundings, type Trouble, troublesOf } from './troubles.ts';
import { patternOf } from './wording.ts';

export type Fleet = Surroundings &
  Readonly<{
    branches: readonly Branch[];
    /** The members beneath which the snapshot has everything. The others are well. */
    suspects: readonly KubeObject[];
    /** XRDs, packages and CompositionRollouts. */
    platform: readonly KubeObject[];
    unreadable: readonly UnreadableKind[];
    absences?: Absences;
  }>;

const gravityOf = ({ state }: Readonly<{ state: FleetState }>) => FLEET_STATES.indexOf(state);
const compare = (a: string, b: string) => (a < b ? -1 : Number(a > b));

function scopeOf({ state, subject, finding: { object } }: Trouble): string {
  const { apiVersion = '', kind } = object;
  return `${state}\n${subject ? refKey(subject) : groupKindOf({ apiVersion, kind })}`;
}

/** Troubles that have one root cause: the same state and subject, and the same message but for names and IDs. */
function groupsOf(troubles: readonly Trouble[]) {
  const identical = indexBy(troubles, (it) => `${scopeOf(it)}\n${it.finding.message}`);
  const worded = [...identical.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    // A claim may be named like a word of the message. Others that have the same message show that it is no name.
    const names = first.names?.filter((name) => others.every((other) => other.names?.includes(name)));
    const pattern = patternOf(first.finding.message, new Set(names));
    return [{ key: `${scopeOf(first)}\n${pattern}`, pattern, first, troubles: [first, ...others] }];
  });
  return [...indexBy(worded, ({ key }) => key)].flatMap(([key, [one, ...more]]) => {
    if (!one) return [];
    const message = more.length > 0 ? one.pattern : one.first.finding.message;
    return [{ key, message, first: one.first, troubles: [one, ...more].flatMap((it) => it.troubles) }];
  });
}

const lookInto = (member: KubeObject): Remedy => ({
  purpose: 'for the details',
  program: 'leafward',
  verb: 'why',
  object: refOf(member),
  args: [],
});

function occurrenceOf({ member, finding, state, remedies: shared }: Trouble, spell: Spell): Occurrence[] {
  if (!member) return [];
  const { object, resource, message, since } = finding;
  const isAtLoss = finding.remedies.length === 0 && !shared && needsAttention(state);
  const remedies = commandsOf(isAtLoss ? [lookInto(member)] : finding.remedies, spell);
  return [{ member: keyOf(member), object, resource, message, since, remedies }];
}

function causeOf(
  { key, message, first, troubles }: ReturnType<typeof groupsOf>[number],
  spell: Spell,
): RootCause {
  const { state, subject, finding, remedies = [] } = first;
  const occurrences = troubles
    .flatMap((it) => occurrenceOf(it, spell))
    .sort((a, b) => compare(a.member, b.member));
  const { apiVersion, kind } = finding.object;
  return {
    id: sha256(key).slice(0, 12),
    state,
    needsAttention: needsAttention(state),
    subject: subject ?? (troubles.length === 1 ? finding.object : { apiVersion, kind }),
    message,
    since: troubles.flatMap((it) => it.finding.since ?? []).sort()[0],
    remedies: commandsOf(remedies, spell),
    members: [...new Set(occurrences.map(({ member }) => member))],
    occurrences,
  };
}

/** The state of every member, and what is wrong by root cause. */
export function decideStatus(fleet: Fleet, spell: Spell): Omit<StatusDocument, 'notes'> {
  const { branches, suspects, snapshot, platform, unreadable, absences, now } = fleet;
  const served = () => branches.map(({ top }) => top).filter((top) => isServed(snapshot, top));
  const troubles = [
    ...(absences?.leases.length ? absenceTroublesOf(absences, served()) : []),
    // A watch may have brought a later version meanwhile, or the news that it is gone.
    ...suspects.flatMap((it) => snapshot.get(refOf(it)) ?? []).flatMap((member) => troublesOf(member, fleet)),
    ...platform.flatMap((object) => platformTroublesOf(object, branches, now)),
    ...unreadable.map(unreadableTrouble),
  ].sort((a, b) => gravityOf(a) - gravityOf(b));
  const byMember = indexBy(troubles, ({ member }) => member && keyOf(member));
  const members = branches
    .map(({ top }): Member => {
      const member = readyMemberOf(top);
      const gravest = byMember.get(member.key)?.[0];
      if (!gravest) return member;
      const { message, since } = gravest.finding;
      return { ...member, state: gravest.state, message, since };
    })
    .sort((a, b) => compare(a.key, b.key));
  const causes = groupsOf(troubles)
    .map((group) => causeOf(group, spell))
    .sort(
      (a, b) => gravityOf(a) - gravityOf(b) || b.members.length - a.members.length || compare(a.id, b.id),
    );
  const byState = indexBy(members, ({ state }) => state);
  const counts = Object.fromEntries(FLEET_STATES.map((state) => [state, byState.get(state)?.length ?? 0]));
  return {
    needsAttention: causes.some((cause) => cause.needsAttention),
    counts: counts as StatusDocument['counts'],
    causes,
    members,
  };
}
