import type { Cluster } from '@leafward/inspect/resolve';
import { commandsOf, type Spell } from '@leafward/inspect/spell';
import { COMPOSITION_ROLLOUT, currentRolloutOf, rolloutStatesOf } from '@leafward/model/api';
import { rolloutRemedies } from '@leafward/teardown';
import type { RolloutsDocument } from './documents.ts';

/** What `rollout status` and `rollout history` say of each Composition that has had a rollout. */
export async function readRollouts({ client, catalog }: Cluster, spell: Spell): Promise<RolloutsDocument> {
  const kind = catalog.find(COMPOSITION_ROLLOUT);
  const records = kind ? (await client.list(kind)).objects : [];
  return records.flatMap((record) => {
    const current = currentRolloutOf(record);
    if (!current) return [];
    const commands = commandsOf(rolloutRemedies(current), spell);
    return [{ current, history: rolloutStatesOf(record), commands }];
  });
}
