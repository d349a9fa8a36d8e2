import { COMPOSITION, type Definition } from '@leafward/core/api';
import { sameKind } from '@leafward/core/objects';
import type { Client } from '@leafward/core/runtime';

/** The Compositions of these APIs. */
export async function compositionsFor(client: Client, definitions: readonly Definition[]) {
  return (await client.list(COMPOSITION)).objects
    .map((composition) => ({ name: composition.metadata.name, spec: COMPOSITION.parse(composition).spec }))
    .filter(({ spec }) => definitions.some(({ composite }) => sameKind(composite, spec.compositeTypeRef)));
}
