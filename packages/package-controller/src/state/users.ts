import type { KubeObject } from '@leafward/model';
import type { Shared } from '../context.ts';
import { dependentsOf } from '../revisions/decide/dependencies.ts';
import type { Calls } from './callers.ts';
import { imageOf, inChargeOf } from './revision.ts';
import type { Installed } from './store.ts';

/** What needs a package, other than the instances of its kinds. */
export type Users = Calls & Readonly<{ dependents: readonly KubeObject[] }>;

/** A Function that runs no package of its own can go without loss to a Composition. */
export async function usersOf(
  { store, callers }: Shared,
  { type, pkg, revisions }: Installed,
): Promise<Users> {
  const isCalled = type.name === 'Function' && inChargeOf(revisions.filter(imageOf));
  const calls = isCalled ? await callers.of(pkg.metadata.name) : { callers: [], possibleCallers: [] };
  return { ...calls, dependents: dependentsOf(store.graph, pkg).map((dependent) => dependent.pkg) };
}
