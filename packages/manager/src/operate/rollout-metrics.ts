import type { Runtime, ServedApis } from '@leafward/core';
import { groupKindOf } from '@leafward/model';
import { COMPOSITION, COMPOSITION_ROLLOUT, currentRolloutOf, type RolloutState } from '@leafward/model/api';
import { Gauge, type Registry } from 'prom-client';

/** Each shard reports the rollouts that it runs. */
export function measureRollouts(registry: Registry, runtime: Runtime, apis: ServedApis): void {
  const registers = [registry];
  const watches = runtime.watches();
  const [compositions, records] = [watches.cache(COMPOSITION), watches.cache(COMPOSITION_ROLLOUT)];

  function rollouts(): RolloutState[] {
    if (!compositions.isSynced || !records.isSynced) return [];
    return records.list().flatMap((record) => {
      const composition = compositions.get(record.metadata.name);
      const type = composition && COMPOSITION.parse(composition).spec.compositeTypeRef;
      return type && apis.find(groupKindOf(type)) ? (currentRolloutOf(record) ?? []) : [];
    });
  }

  new Gauge({
    name: 'leafward_rollout_phase',
    help: "1 for the phase of each Composition's rollout.",
    labelNames: ['composition', 'phase'],
    registers,
    collect() {
      this.reset();
      for (const { composition, phase } of rollouts()) this.set({ composition, phase }, 1);
    },
  });
  new Gauge({
    name: 'leafward_rollout_composites',
    help: "A rollout's composites, by whether they have moved to its revision or wait.",
    labelNames: ['composition', 'state'],
    registers,
    collect() {
      this.reset();
      for (const { composition, moved, total } of rollouts()) {
        this.set({ composition, state: 'moved' }, moved);
        this.set({ composition, state: 'waiting' }, Math.max(total - moved, 0));
      }
    },
  });
}
