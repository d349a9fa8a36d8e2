import { Client } from '@leafward/core';
import { Catalog } from '@leafward/inspect/catalog';
import { readSubject } from '@leafward/inspect/read/subject';
import type { ObjectRef } from '@leafward/model';

/** How many requests `why` and `plan delete` need in order to see the whole tree, discovery included. */
export async function requestsToSurvey(kubeconfig: string, ref: ObjectRef) {
  const client = Client.connect({ kubeconfig });
  let requests = 0;
  client.transport.exchanges$.subscribe(() => requests++);
  const subject = await readSubject({ client, catalog: await Catalog.load(client) }, ref, () => true);
  await client.close();
  return { requests, ...subject };
}
