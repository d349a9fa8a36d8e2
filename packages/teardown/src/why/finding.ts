import type { BlockerReason, ObjectRef } from '@leafward/model';

/** One way to end a wait. The command is `program`, `verb`, the object's name, then `args`. */
export type Remedy = Readonly<{
  purpose: string;
  program: 'kubectl' | 'leafward';
  verb: string;
  object: ObjectRef;
  args: readonly string[];
}>;

/** What one object is waiting for. One with no `causes` is a root cause, unless it `repeats` another. */
export type Finding = Readonly<{
  /** An object that the reader may not see is known only by what a status says of it. */
  object: Readonly<Partial<ObjectRef> & { kind: string }>;
  resource?: string;
  reason: BlockerReason | 'Ready' | 'Released' | 'Rollout' | 'RolloutHalted';
  message: string;
  since?: string;
  remedies: readonly Remedy[];
  causes: readonly Finding[];
  repeats?: boolean;
  /** Nothing waits for this now. It would matter only to a delete, or to an undo. */
  advisory?: boolean;
}>;

export function rootCausesOf(finding: Finding): Finding[] {
  if (finding.causes.length > 0) return finding.causes.flatMap(rootCausesOf);
  return finding.repeats ? [] : [finding];
}

/** Whether the wait will not end by itself. */
export const needsPerson = ({ reason, advisory }: Finding): boolean =>
  !advisory &&
  !['BeforeDelete', 'Deleting', 'DependentsRemain', 'NotReady', 'Ready', 'Released'].includes(reason);
