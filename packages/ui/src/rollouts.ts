import type { Cluster } from '@leafward/inspect/resolve';
import { commandsOf, type Spell } from '@leafward/inspect/spell';
import {
  COMPOSITION,
  COMPOSITION_ROLLOUT,
  currentRolloutOf,
  type RolloutState,
  rolloutStatesOf,
} from '@leafward/model/api';
import type { RolloutsDocument } from './documents.ts';

const UNDO = ['undo', 'move its composites back'] as const;

/** The verbs of `leafward rollout` that make sense in each phase. */
const VERBS: Partial<Record<RolloutState['phase'], readonly (readonly [string, string])[]>> = {
  Progressing: [['pause', 'move no more composites for now'], UNDO],
  Paused: [['resume', 'go on'], UNDO],
  Halted: [UNDO],
};

/** What `rollout status` and `rollout history` say of each Composition that has had a rollout. */
export async function readRollouts({ client, catalog }: Cluster, spell: Spell): Promise<RolloutsDocument> {
  const kind = catalog.find(COMPOSITION_ROLLOUT);
  const records = kind ? (await client.list(kind)).objects : [];
  return records.flatMap((record) => {
    const current = currentRolloutOf(record);
    if (!current) return [];
    const object = { apiVersion: COMPOSITION.apiVersion, kind: COMPOSITION.kind, name: current.composition };
    const remedies = (VERBS[current.phase] ?? []).map(
      ([verb, purpose]) =>
        ({ purpose, program: 'leafward', verb: `rollout ${verb}`, object, args: [] }) as const,
    );
    return [{ current, history: rolloutStatesOf(record), commands: commandsOf(remedies, spell) }];
  });
}
