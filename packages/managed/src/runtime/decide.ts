import { describePlace, type External } from '../api/external.ts';
import type { Action } from '../api/schema.ts';
import type { Observed } from '../provider.ts';

/** Whether the thing is this resource's: by its mark, or by its ID if someone has wiped the mark. */
export function isOurs(seen: Observed, owner: string, recorded: External | undefined): boolean {
  if (seen.owner === undefined) return seen.id === recorded?.id;
  return seen.owner === owner || seen.owner === recorded?.owner;
}

export type SyncFacts = Readonly<{
  wanted: External;
  recorded: External | undefined;
  seen: Observed | undefined;
  adoptUnmarked: boolean;
  canUnarchive: boolean;
  allows(action: Action): boolean;
}>;

export type SyncStep = 'create' | 'unarchive' | 'update' | 'settled' | Readonly<{ refusal: string }>;

export function decideSync(facts: SyncFacts): SyncStep {
  const { wanted, recorded, seen, allows } = facts;
  const thing = describePlace(wanted);
  if (!allows('Observe'))
    return { refusal: 'spec.managementPolicies: a list with entries must have Observe' };
  if (!seen) {
    if (allows('Create')) return 'create';
    return { refusal: `${thing} does not exist, and spec.managementPolicies does not allow Create` };
  }
  if (!isOurs(seen, wanted.owner, recorded)) {
    if (seen.owner !== undefined) {
      return { refusal: `${thing} exists and belongs to ${seen.owner}; choose another name` };
    }
    if (!facts.adoptUnmarked) {
      return {
        refusal: `${thing} exists and Leafward did not make it; choose another name, or set spec.adoptUnmarked on the ProviderConfig`,
      };
    }
  }
  if (!allows('Update')) return 'settled';
  if (seen.archived && facts.canUnarchive) return 'unarchive';
  return seen.upToDate ? 'settled' : 'update';
}

export type RemoveStep = 'confirmAbsent' | 'leave' | 'archive' | 'archived' | 'delete';

export function decideRemoval(
  fate: 'archived' | 'destroyed',
  recorded: External,
  owner: string,
  seen: Observed | undefined,
): RemoveStep {
  if (!seen) return 'confirmAbsent';
  if (!isOurs(seen, owner, recorded)) return 'leave';
  if (fate === 'destroyed') return 'delete';
  return seen.archived ? 'archived' : 'archive';
}
