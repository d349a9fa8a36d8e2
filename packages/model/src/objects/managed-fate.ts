import { dig, digString } from './json.ts';
import { ANNOTATION, isPaused } from './keys.ts';
import { annotationOf, groupOf, type Kind, type Manifest } from './object.ts';

/** What deleting a managed resource does to the external resource that it stands for. */
export type ManagedFate = 'destroyed' | 'archived' | 'retained';

/** A kind of Leafward's own, such as its managed resources. */
export const isLeafwardKind = (kind: Kind): boolean => `.${groupOf(kind)}`.endsWith('.leafward.dev');

function managementPoliciesOf(object: Manifest): readonly unknown[] {
  const actions = dig(object, 'spec', 'managementPolicies');
  return Array.isArray(actions) ? actions : ['*'];
}

export const managementAllows = (object: Manifest, action: string): boolean =>
  managementPoliciesOf(object).some((allowed) => allowed === '*' || allowed === action);

/** An empty `spec.managementPolicies` pauses a managed resource, as the annotation does. */
export const isManagementPaused = (object: Manifest): boolean =>
  isPaused(object) || managementPoliciesOf(object).length === 0;

/**
 * Undefined for a resource that is not on Leafward's runtime. The CRD gives `status.canArchive` its value, so
 * whoever may read the object can tell. Where it is missing, archiving is the graver guess.
 */
function canArchiveOf(object: Manifest): boolean | undefined {
  const stated = dig(object, 'status', 'canArchive');
  if (typeof stated === 'boolean') return stated;
  return isLeafwardKind(object) || annotationOf(object, ANNOTATION.external) ? true : undefined;
}

/** The runtime knows its kinds, and passes `canArchive`. Everyone else goes by the object. */
export function managedFateOf(object: Manifest, canArchive = canArchiveOf(object)): ManagedFate {
  const policy = digString(object, 'spec', 'deletionPolicy');
  const actions = managementPoliciesOf(object);
  // An empty list only pauses: what happens afterwards is up to the deletion policy.
  const isExplicit = actions.length > 0 && !actions.includes('*');
  if (isExplicit && !actions.includes('Delete')) return 'retained';
  if (canArchive === undefined) {
    // In Crossplane's runtime an explicit list decides alone, and there is no archive.
    return !isExplicit && (policy === 'Orphan' || policy === 'Retain') ? 'retained' : 'destroyed';
  }
  if (policy === 'Delete') return 'destroyed';
  return canArchive && (policy ?? 'Archive') === 'Archive' ? 'archived' : 'retained';
}
