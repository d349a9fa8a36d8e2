import { NAMESPACE } from '@leafward/model';
import type { RecordedResource } from '@leafward/model/api';
import { causeOfDelete, entryOf } from '@leafward/teardown';
import type { External } from '../api/external.ts';
import type { Run } from './run.ts';

/** In a teardown or a prune, the composite's record has the resource already, and nothing is written. */
export async function recordFate(run: Run, thing: External, fate: RecordedResource['fate']): Promise<void> {
  const entry = entryOf(run.object, fate);
  const lineage = [run.object, ...run.owners] as const;
  const namespaces = await run.watches.synced(NAMESPACE);
  await run.runtime.records.keep(
    { entries: [{ ...entry, resource: { ...entry.resource, externalName: thing.name } }] },
    {
      action: 'Delete',
      lineage,
      causeOf: () => causeOfDelete({ lineage, namespaceNamed: (name) => namespaces.get(name) }),
    },
  );
}
