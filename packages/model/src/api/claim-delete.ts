import { asClaim, type Manifest, type Propagation } from '../objects/index.ts';
import type { Definition } from './definition.ts';

// What the delete of a claim means for its composite. The claim controller and `plan delete` both ask here.

export type DeleteRules = Pick<Definition, 'enforcedDeletePolicy' | 'deleteGraceMs'>;

/** The XRD has the last word. After that, either the request or the claim can ask for Foreground. */
export const deletePolicyOf = (
  rules: DeleteRules,
  claim: Manifest,
  foregroundRequested: boolean,
): Propagation =>
  rules.enforcedDeletePolicy ??
  (foregroundRequested ? 'Foreground' : (asClaim(claim).spec?.compositeDeletePolicy ?? 'Background'));

export type CompositeFate =
  | Readonly<{ do: 'delete'; propagation: Propagation }>
  /** It keeps running without a claim, for `graceMs` or else until someone deletes it. */
  | Readonly<{ do: 'release'; graceMs?: number }>;

/** `abandoned` means that the claim was orphaned or stripped of its finalizers: nobody asked for the composite to go. */
export function compositeFateOf(rules: DeleteRules, policy: Propagation, abandoned = false): CompositeFate {
  const { enforcedDeletePolicy, deleteGraceMs } = rules;
  if (abandoned && !enforcedDeletePolicy) return { do: 'release' };
  return deleteGraceMs
    ? { do: 'release', graceMs: deleteGraceMs }
    : { do: 'delete', propagation: enforcedDeletePolicy ?? policy };
}
