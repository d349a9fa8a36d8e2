import type { Cache, Indexer } from '@leafward/core';
import {
  controllerOf,
  describe,
  dig,
  digRecord,
  digString,
  hasLabels,
  isConditionTrue,
  isDeleting,
  type JsonObject,
  type KubeObject,
  listSome,
  type Manifest,
  sameKind,
  UserError,
  waitOn,
} from '@leafward/model';
import { selector } from '../api/schema.ts';
import type { ManagedKind, Reference } from '../provider.ts';
import { type Run, Waiting } from './run.ts';

export const parametersOf = (object: Manifest): JsonObject => digRecord(object, 'spec', 'forProvider') ?? {};

const byController: Indexer = (object) => [controllerOf(object)?.uid ?? ''];

/** `ownerRef: {name: app}` is found under `owner=app`. */
const byReference: Indexer = (object) =>
  Object.entries(parametersOf(object)).flatMap(([field, value]) =>
    field.endsWith('Ref') ? [`${field.slice(0, -3)}=${digString(value, 'name')}`] : [],
  );

/** The resources that refer to this one. */
export function referrersOf(caches: ReadonlyMap<ManagedKind, Cache>, target: KubeObject): KubeObject[] {
  return [...caches].flatMap(([{ shape }, cache]) =>
    Object.entries(shape.references ?? {})
      .filter(([, { to }]) => sameKind(to, target))
      .flatMap(([field]) => cache.find(byReference, `${field}=${target.metadata.name}`)),
  );
}

/** The objects that this one refers to, by kind and name. */
export const targetsOf = (kind: ManagedKind, object: Manifest) =>
  Object.entries(kind.shape.references ?? {}).flatMap(([field, { to }]) => {
    const name = digString(parametersOf(object), `${field}Ref`, 'name');
    return name ? [{ to, name }] : [];
  });

function selects(object: KubeObject, field: string, candidate: KubeObject): boolean {
  const wanted = digRecord(parametersOf(object), `${field}Selector`);
  if (!wanted) return false;
  const { matchLabels, matchControllerRef } = selector.parse(wanted);
  const sibling = controllerOf(candidate)?.uid === (controllerOf(object)?.uid ?? 'none');
  return (sibling || !matchControllerRef) && hasLabels(candidate, matchLabels) && !isDeleting(candidate);
}

export const mayReferTo = (kind: ManagedKind, object: KubeObject, target: KubeObject): boolean =>
  Object.entries(kind.shape.references ?? {}).some(
    ([field, { to }]) =>
      sameKind(to, target) &&
      (digString(parametersOf(object), `${field}Ref`, 'name') === target.metadata.name ||
        selects(object, field, target)),
  );

function select(candidates: Cache, object: KubeObject, field: string): KubeObject | undefined {
  const pool = dig(parametersOf(object), `${field}Selector`, 'matchControllerRef')
    ? candidates.find(byController, controllerOf(object)?.uid ?? 'none')
    : candidates.list();
  const matches = pool.filter((candidate) => selects(object, field, candidate));
  if (matches.length <= 1) return matches[0];
  // Taking the first would let whoever can create a match redirect the resource.
  throw new UserError(
    `spec.forProvider.${field}Selector matches more than one: ${listSome(matches.map(describe))}`,
  );
}

async function targetOf(run: Run, field: string, { to, required }: Reference) {
  const parameters = parametersOf(run.object);
  const name = digString(parameters, `${field}Ref`, 'name');
  if (!name && !parameters[`${field}Selector`]) {
    if (!required) return undefined;
    throw new UserError(`spec.forProvider: one of ${field}, ${field}Ref and ${field}Selector is required`);
  }
  const candidates = await run.watches.synced(to);
  const target = name ? candidates.get(name) : select(candidates, run.object, field);
  if (!target) {
    const message = name ? 'does not exist' : `none matches spec.forProvider.${field}Selector`;
    throw new Waiting([{ kind: to.kind, name, reason: 'NotReady', message }]);
  }
  // One that is being deleted waits for those that already refer to it, and takes no new ones.
  const usable = isDeleting(target) ? !!name && run.hasFinalizer : isConditionTrue(target, 'Ready');
  if (!usable) throw new Waiting([{ ...waitOn(target, 'NotReady', 'is not ready'), resource: undefined }]);
  return target;
}

/** The values of the reference fields, and the `…Ref` that each selector chose, to be written into the spec. */
export async function resolveReferences(run: Run): Promise<{ values: JsonObject; chosen: JsonObject }> {
  const parameters = parametersOf(run.object);
  const values: JsonObject = {};
  const chosen: JsonObject = {};
  for (const [field, reference] of Object.entries(run.kind.shape.references ?? {})) {
    const target = digString(parameters, field) ? undefined : await targetOf(run, field, reference);
    if (!target) continue;
    values[field] = digString(target, 'status', 'atProvider', reference.value);
    if (!parameters[`${field}Ref`]) chosen[`${field}Ref`] = { name: target.metadata.name };
  }
  return { values, chosen };
}
