import type { ObjectRef } from '@leafward/model';
import type { Finding } from '@leafward/teardown';
import type { Command } from '../spell.ts';

export type StatusQuery = Readonly<{
  /** Absent for all namespaces, and what belongs to none. */
  namespace?: string;
  /** A label selector, as for kubectl. */
  selector?: string;
}>;

/** The gravest first. Something that is in several states counts as being in the first of them. */
export const FLEET_STATES = [
  'Stuck',
  'Failing',
  'Withheld',
  'Halted',
  'Blocked',
  'Unready',
  'Paused',
  'Grace',
  'Released',
  'Deleting',
  'Creating',
  'Ready',
] as const;

export type FleetState = (typeof FLEET_STATES)[number];

/** Something that a person applied: a claim, a composite without one, or a managed resource on its own. */
export type Member = Readonly<{
  /** `Kind.group/namespace/name`. */
  key: string;
  object: ObjectRef;
  role: 'claim' | 'composite' | 'resource';
  /** Whose it is. A composite whose claim has gone still belongs to that claim's namespace. */
  namespace?: string;
  /** The claim that a composite had. */
  claim?: ObjectRef;
  composition?: string;
  state: FleetState;
  /** Of its gravest cause. */
  message?: string;
  since?: string;
}>;

/** How a root cause shows beneath one member. */
export type Occurrence = Readonly<{
  /** The member's key. */
  member: string;
  object: Finding['object'];
  resource?: string;
  message: string;
  since?: string;
  remedies: readonly Command[];
}>;

/** One thing to mend, with all that suffers from it. */
export type RootCause = Readonly<{
  /** The same for as long as the cause lasts. */
  id: string;
  state: Exclude<FleetState, 'Ready'>;
  /** Whether it makes `--check` fail. What is merely under way does not. */
  needsAttention: boolean;
  /** What the occurrences have in common: a ProviderConfig, a Composition, one object, or only a kind. */
  subject: Finding['object'];
  message: string;
  /** Of the oldest occurrence. */
  since?: string;
  /** Commands about the subject. Each occurrence has those about itself. */
  remedies: readonly Command[];
  /** The keys of the members that it affects. */
  members: readonly string[];
  occurrences: readonly Occurrence[];
}>;

/** What `leafward status -o json` prints. */
export type StatusDocument = Readonly<{
  needsAttention: boolean;
  /** How many members are in each state. */
  counts: Readonly<Record<FleetState, number>>;
  /** The gravest first, and then those with the most members. */
  causes: readonly RootCause[];
  /** All of them, healthy ones too, by key. */
  members: readonly Member[];
  /** What the reader should know about the answer, such as which kinds they may not list. */
  notes: readonly string[];
}>;
