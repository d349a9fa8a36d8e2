import { dig, digString } from './json.ts';
import { ANNOTATION, isPaused } from './keys.ts';
import { annotationOf, groupOf, type Kind, type Manifest } from './object.ts';

/** What deleting a managed resource does to the external resource that it stands for. */
export type ManagedFate = 'destroyed' | 'archived' | 'retained';

/** A kind of Leafward's own, such as its managed resources. */
export const isLeafwardKind = (kind: Kind): boolean => `.${groupOf(kind)}`.endsWith('.leafward.dev');

/** Crossplane's convention: `git.leafward.dev` has its namespaced twins in `git.m.leafward.dev`. */
export const twinGroupOf = (group: string): string => group.replace('.', '.m.');

function managementPoliciesOf(object: Manifest): readonly unknown[] {
  const actions = dig(object, 'spec', 'managementPolicies');
  return Array.isArray(actions) ? actions : ['*'];
}

export const managementAllows = (object: Manifest, action: string): boolean =>
  managementPoliciesOf(object).some((allowed) => allowed === '*' || allowed === action);

/** An empty `spec.managementPolicies` pauses a managed resource, as the annotation does. */
export const isManagementPaused = (object: Manifest): boolean =>
  isPaused(object) || managementPoliciesOf(object).length === 0;

/** One of Leafward's managed kinds, or of a provider that is written with `leafward/provider`. */
export const isOnLeafwardRuntime = (object: Manifest): boolean =>
  dig(object, 'status', 'canArchive') !== undefined ||
  annotationOf(object, ANNOTATION.external) !== undefined ||
  (isLeafwardKind(object) && dig(object, 'spec', 'forProvider') !== undefined);

/**
 * Undefined on another runtime. The CRD gives `status.canArchive` its value, so whoever may read the object can
 * tell. Where it is missing, archiving is the graver guess.
 */
const canArchiveOf = (object: Manifest): boolean | undefined =>
  isOnLeafwardRuntime(object) ? dig(object, 'status', 'canArchive') !== false : undefined;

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
