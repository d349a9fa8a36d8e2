import { isDeleting, isPaused } from '@leafward/model';
import { decideDelete } from './delete.ts';
import { decideOrphans } from './orphans.ts';
import type { ClaimPlan, Observed, Plan } from './plan.ts';
import { decideSync } from './sync.ts';

function decideClaim(observed: Observed): ClaimPlan {
  const { claim, namespace } = observed;
  if (claim && isDeleting(claim)) return decideDelete(observed, claim);
  if (claim && isPaused(claim)) return { steps: [], state: { is: 'paused' } };
  return claim && namespace ? decideSync(observed, claim, namespace.metadata.uid) : { steps: [] };
}

export const decide = (observed: Observed): Plan => ({
  claim: decideClaim(observed),
  orphans: decideOrphans(observed),
});
