import type { ObjectRef } from '@leafward/model';

// What `plan apply -o json` prints. The other formats are made from it, and it holds no secret value.

/** In the order in which a reader should meet them. */
export const OUTCOMES = [
  'destroyed',
  'archived',
  'refused',
  'withheld',
  'retained',
  'released',
  'removed',
  'changed',
  'created',
] as const;

export type Outcome = (typeof OUTCOMES)[number];

/** One field that differs. A side is absent where the field is, and where its value is not known or not shown. */
export type FieldDiff = Readonly<{
  /** Such as `spec.containers[name=app].image`. */
  field: string;
  action: 'add' | 'change' | 'remove';
  before?: unknown;
  after?: unknown;
  /** The new value is known only later. */
  later?: true;
  /** The values are secret. */
  sensitive?: true;
}>;

export type Change = Readonly<{
  outcome: Outcome;
  /** Its name is empty if that is known only later. */
  object: ObjectRef;
  /** The composition resource name; `outer/inner` through a nested composite. */
  resource?: string;
  fields?: readonly FieldDiff[];
  /** It waits for a status that does not exist yet, and might depend on what that says. */
  later?: true;
  /** It is released, and torn down when its grace ends. */
  hasGrace?: boolean;
  /** The cause of a refusal, why it is withheld, or what else a reader should know. */
  note?: string;
}>;

/** All that happens to one claim or top-level composite, and beneath it. */
export type TreeChanges = Readonly<{
  object: ObjectRef;
  engine: 'Leafward' | 'Crossplane';
  changes: readonly Change[];
}>;

/** Trees with the same result, but for their names. */
export type Group = Readonly<{ count: number; composites: readonly TreeChanges[] }>;

/** A claim or composite that the change would reach, and that stays as it is. */
export type Skipped = Readonly<{ object: ObjectRef; reason: 'Pinned' | 'Paused' | 'Deleting' }>;

export type Findings = Readonly<{
  /** The files' own objects, but for claims and composites. */
  objects: readonly Change[];
  groups: readonly Group[];
  skipped: readonly Skipped[];
  /** What the plan could not find out. If there is any, more may happen than it says. */
  incomplete: readonly string[];
  warnings: readonly string[];
}>;

export type ChangePlan = Findings &
  Readonly<{
    context: string;
    server: string;
    /** How many objects have each outcome. */
    summary: Readonly<Partial<Record<Outcome, number>>>;
  }>;

const rankOf = ({ outcome }: Change): number => OUTCOMES.indexOf(outcome);

export const worstFirst = (changes: readonly Change[]): Change[] =>
  changes.toSorted((a, b) => rankOf(a) - rankOf(b));

export const worstRankOf = (changes: readonly Change[]): number =>
  changes.reduce<number>((worst, change) => Math.min(worst, rankOf(change)), OUTCOMES.length);

export const changesIn = ({ objects, groups }: Pick<Findings, 'objects' | 'groups'>): Change[] => [
  ...objects,
  ...groups.flatMap(({ composites }) => composites.flatMap((it) => it.changes)),
];

/** Orders what was found, and counts it. */
export function documentOf(
  { context, server }: Readonly<{ context: string; server: string }>,
  findings: Partial<Findings>,
): ChangePlan {
  const { objects = [], groups = [], skipped = [], incomplete = [], warnings = [] } = findings;
  const all = changesIn({ objects, groups });
  const counts = OUTCOMES.map((outcome) => [outcome, all.filter((it) => it.outcome === outcome).length]);
  const rankOfGroup = ({ composites }: Group) => worstRankOf(composites[0]?.changes ?? []);
  return {
    context,
    server,
    summary: Object.fromEntries(counts.filter(([, count]) => count !== 0)),
    objects: worstFirst(objects),
    groups: groups.toSorted((a, b) => rankOfGroup(a) - rankOfGroup(b) || b.count - a.count),
    skipped,
    incomplete: [...new Set(incomplete)],
    warnings: [...new Set(warnings)],
  };
}
