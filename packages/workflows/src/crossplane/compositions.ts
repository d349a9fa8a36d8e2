import type { Client } from '@leafward/core';
import { sameKind } from '@leafward/model';
import { COMPOSITION, type Definition } from '@leafward/model/api';

/** The Compositions of these APIs. */
export async function compositionsFor(client: Client, definitions: readonly Definition[]) {
  return (await client.list(COMPOSITION)).objects
    .map((composition) => ({ name: composition.metadata.name, spec: COMPOSITION.parse(composition).spec }))
    .filter(({ spec }) => definitions.some(({ composite }) => sameKind(composite, spec.compositeTypeRef)));
}
