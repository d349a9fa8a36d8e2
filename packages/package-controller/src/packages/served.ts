import { installedFunctionOf, isBuiltInPackage } from '@leafward/functions';
import { ANNOTATION, annotationOf } from '@leafward/model';
import { imageOf, isActive } from '../state/revision.ts';
import type { Installed } from '../state/store.ts';

/** Why a Function needs no package, if it does not. A pod that Crossplane started stays until someone says otherwise. */
export function servedByOf(
  { type, pkg, revisions }: Installed,
  addressed: readonly string[] = [],
): string | undefined {
  if (type.name !== 'Function') return undefined;
  if (revisions.some((revision) => !imageOf(revision))) return 'its FunctionRevision was written by hand';
  if (revisions.some(isActive) && annotationOf(pkg, ANNOTATION.builtIn) !== 'true') return undefined;
  if (isBuiltInPackage(installedFunctionOf(pkg)))
    return 'it is built into Leafward, so nothing is pulled or run';
  return addressed.includes(pkg.metadata.name) ? 'its address is given with --function' : undefined;
}
