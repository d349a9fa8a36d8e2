import { ANNOTATION, digArray, digString, type KubeObject, managersOfField, refOf } from '@leafward/model';
import type { Client } from './client.ts';
import { unlessMissing } from './errors.ts';
import { LEFTOVER_MANAGER, MERGING_MANAGER } from './field-owners.ts';

/** A live read, since caches do not keep `managedFields`. */
export async function managersOf(client: Client, object: KubeObject): Promise<readonly unknown[]> {
  const path = await client.pathOf(refOf(object));
  const stored = await unlessMissing(client.transport.json({ method: 'GET', path }));
  return digArray(stored, 'metadata', 'managedFields');
}

/** The entries that leave `manager` the sole owner of what it applies, or undefined if these do. */
export function upgradedManagers(entries: readonly unknown[], manager: string, apiVersion: string) {
  const managerOf = (entry: unknown) => (digString(entry, 'subresource') ? '' : digString(entry, 'manager'));
  const hasApplied = entries.some((entry) => managerOf(entry) === manager);
  const isOutdated = (name = '') => name === LEFTOVER_MANAGER || (!hasApplied && MERGING_MANAGER.test(name));
  const kept = entries.filter((entry) => !isOutdated(managerOf(entry)));
  if (hasApplied) return kept.length < entries.length ? kept : undefined;
  if (kept.length > 0 && kept.length === entries.length) return undefined;
  // With no entry at all, the next apply would make a leftover.
  const fieldsV1 = { 'f:metadata': { 'f:annotations': { [`f:${ANNOTATION.fields}`]: {} } } };
  return [...kept, { manager, operation: 'Apply', apiVersion, fieldsType: 'FieldsV1', fieldsV1 }];
}

/**
 * A field that an earlier writer still co-owns outlives the apply that drops it. Like Crossplane's upgrade,
 * this ends that ownership and changes no value. Unlike it, it takes one write, and spares other managers.
 */
export async function upgradeManagedFields(client: Client, live: KubeObject, manager: string) {
  const managedFields = upgradedManagers(await managersOf(client, live), manager, live.apiVersion);
  return managedFields ? client.mergePatch(live, { metadata: { managedFields } }) : live;
}

/** The manager that alone owns all of these fields, and so wrote them last. */
export function soleManagerOf(entries: readonly unknown[], paths: readonly (readonly string[])[]) {
  const owners = paths.map((path) => managersOfField(entries, path));
  const [only, ...others] = new Set(owners.flat());
  return others.length === 0 && owners.every(({ length }) => length > 0) ? only : undefined;
}
