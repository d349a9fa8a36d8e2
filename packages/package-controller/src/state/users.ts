import type { Indexer } from '@leafward/core';
import { digArray, digString, type KubeObject } from '@leafward/model';
import { COMPOSITION } from '@leafward/model/api';
import { dependentsOf } from '../revisions/decide/dependencies.ts';
import { imageOf, inChargeOf } from './revision.ts';
import type { Installed, Store } from './store.ts';

/** What needs a package, other than the instances of its kinds. */
export type Users = Readonly<{ dependents: readonly KubeObject[]; compositions: readonly KubeObject[] }>;

export const functionsCalledBy: Indexer = (composition) =>
  digArray(composition, 'spec', 'pipeline').flatMap((step) => digString(step, 'functionRef', 'name') ?? []);

/** A Function that runs no package of its own can go without loss to a Composition. */
export async function usersOf(store: Store, { type, pkg, revisions }: Installed): Promise<Users> {
  const isCalled = type.name === 'Function' && inChargeOf(revisions.filter(imageOf));
  const compositions = isCalled
    ? (await store.synced(COMPOSITION)).find(functionsCalledBy, pkg.metadata.name)
    : [];
  return { compositions, dependents: dependentsOf(store.graph, pkg).map((dependent) => dependent.pkg) };
}
