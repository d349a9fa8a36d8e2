import type { Manifest } from '@leafward/model';
import type { SchemaCatalog } from '../schemas/catalog.ts';
import type { Violation } from '../schemas/violation.ts';
import { locateResource } from './locate.ts';
import { descendantsOf, type Resource } from './settle.ts';

export type TreeCheck = Readonly<{
  /** Each text begins with the line in the Composition that made the resource. */
  violations: readonly Readonly<{ type: Violation['type'] | 'dropped'; text: string }>[];
  /** The resources whose kinds have no schema. */
  unchecked: readonly Manifest[];
}>;

/** Checks everything that was composed against its schema. */
export async function checkTree(root: Resource, catalog: SchemaCatalog): Promise<TreeCheck> {
  const violations: TreeCheck['violations'][number][] = [];
  const unchecked: Manifest[] = [];
  for (const { pass, children } of [root, ...descendantsOf(root)]) {
    if (!pass) continue;
    for (const { name, rendered } of children.values()) {
      const found = await catalog.check(rendered);
      if (!found) unchecked.push(rendered);
      const misplaced = await catalog.scopeProblem(pass.composite, rendered);
      if (misplaced)
        violations.push({
          type: 'invalid',
          text: locateResource(pass.composition, name, misplaced, ['kind']),
        });
      for (const { type, path, cause } of found ?? []) {
        // The API server drops an unknown field from a merge patch, and refuses it in an apply.
        const isDropped = type === 'unknownField' && pass.composed.write === 'merge';
        violations.push({
          type: isDropped ? 'dropped' : type,
          text: locateResource(pass.composition, name, cause, path),
        });
      }
    }
  }
  return { violations, unchecked };
}
