import type { KubeObject } from '@leafward/model';
import type { RecordCause } from '@leafward/model/api';
import { entryOf } from '@leafward/teardown';
import type { Runtime } from './runtime.ts';

/** Deletes one object that no composite owns. A claim or a composite leaves the record to its own teardown. */
export async function deleteOnRecord({ client, records }: Runtime, object: KubeObject, cause: RecordCause) {
  await records.keep(
    { entries: [entryOf(object)] },
    { action: 'Delete', lineage: [object], causeOf: () => cause },
  );
  return client.delete(object);
}
