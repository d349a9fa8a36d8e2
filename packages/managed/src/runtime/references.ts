import type { Cache, Indexer, Watches } from '@leafward/core';
import {
  controllerOf,
  describe,
  dig,
  digRecord,
  digString,
  FINALIZER,
  hasFinalizer,
  hasLabels,
  isConditionTrue,
  isDeleting,
  type JsonObject,
  type KubeObject,
  listSome,
  type Manifest,
  type ObjectRef,
  sameKind,
  UserError,
  type Wait,
  waitOn,
} from '@leafward/model';
import { selector } from '../api/schema.ts';
import type { ManagedKind, Reference } from '../provider.ts';

export const parametersOf = (object: Manifest): JsonObject => digRecord(object, 'spec', 'forProvider') ?? {};

const byController: Indexer = (object) => [controllerOf(object)?.uid ?? ''];

/** References stay within a namespace. */
const referenceKey = ({ metadata }: Manifest, field: string, name = '') =>
  `${metadata.namespace} ${field}=${name}`;

const byReference: Indexer = (object) =>
  Object.entries(parametersOf(object)).flatMap(([field, value]) =>
    field.endsWith('Ref') ? [referenceKey(object, field.slice(0, -3), digString(value, 'name'))] : [],
  );

/** A selector that has not chosen yet is found under its field. */
const byOpenSelector: Indexer = (object) => {
  const parameters = parametersOf(object);
  const fields = Object.keys(parameters).flatMap((key) => key.match(/^(.+)Selector$/)?.[1] ?? []);
  return fields.filter((field) => !parameters[field] && !parameters[`${field}Ref`]);
};

type Caches = ReadonlyMap<ManagedKind, Cache>;

/** The reference fields that can name an object of this kind. */
const fieldsTo = (caches: Caches, target: KubeObject) =>
  [...caches].flatMap(([{ shape }, cache]) =>
    Object.entries(shape.references ?? {}).flatMap(([field, { to }]) =>
      sameKind(to, target) ? { cache, field } : [],
    ),
  );

/** The resources that refer to this one. */
export const referrersOf = (caches: Caches, target: KubeObject): KubeObject[] =>
  fieldsTo(caches, target).flatMap(({ cache, field }) =>
    cache.find(byReference, referenceKey(target, field, target.metadata.name)),
  );

/** The resources that wait for a match of their selector, and would choose this one. */
export const selectorsOf = (caches: Caches, target: KubeObject): KubeObject[] =>
  fieldsTo(caches, target).flatMap(({ cache, field }) =>
    cache.find(byOpenSelector, field).filter((object) => selects(object, field, target)),
  );

/** The objects that this one refers to, which may not exist. */
export const targetsOf = (kind: ManagedKind, object: Manifest): ObjectRef[] =>
  Object.entries(kind.shape.references ?? {}).flatMap(([field, { to }]) => {
    const name = digString(parametersOf(object), `${field}Ref`, 'name');
    return name
      ? [{ apiVersion: to.apiVersion, kind: to.kind, name, namespace: object.metadata.namespace }]
      : [];
  });

function selects(object: KubeObject, field: string, candidate: KubeObject): boolean {
  const wanted = digRecord(parametersOf(object), `${field}Selector`);
  if (!wanted || candidate.metadata.namespace !== object.metadata.namespace) return false;
  const { matchLabels, matchControllerRef } = selector.parse(wanted);
  const sibling = controllerOf(candidate)?.uid === (controllerOf(object)?.uid ?? 'none');
  return (sibling || !matchControllerRef) && hasLabels(candidate, matchLabels) && !isDeleting(candidate);
}

/** For each reference field: the resource that it names, or those that its selector matches. */
export type Candidates = Readonly<Record<string, readonly KubeObject[]>>;

export async function candidatesOf(
  watches: Watches,
  kind: ManagedKind,
  object: KubeObject,
): Promise<Candidates> {
  const parameters = parametersOf(object);
  const candidates: Record<string, KubeObject[]> = {};
  for (const [field, { to }] of Object.entries(kind.shape.references ?? {})) {
    const cache = await watches.synced(to);
    const name = digString(parameters, `${field}Ref`, 'name');
    if (name) candidates[field] = [cache.get(name, object.metadata.namespace) ?? []].flat();
    else if (parameters[`${field}Selector`]) {
      const pool = dig(parameters, `${field}Selector`, 'matchControllerRef')
        ? cache.find(byController, controllerOf(object)?.uid ?? 'none')
        : cache.list();
      candidates[field] = pool.filter((candidate) => selects(object, field, candidate));
    }
  }
  return candidates;
}

function waitFor(
  object: KubeObject,
  field: string,
  { to }: Reference,
  target: KubeObject | undefined,
): Wait | undefined {
  const name = digString(parametersOf(object), `${field}Ref`, 'name');
  if (!target) {
    const message = name ? 'does not exist' : `none matches spec.forProvider.${field}Selector`;
    return { kind: to.kind, name, reason: 'NotReady', message };
  }
  // One that is being deleted waits for those that already refer to it, and takes no new ones.
  const usable = isDeleting(target)
    ? hasFinalizer(object, FINALIZER.managed)
    : isConditionTrue(target, 'Ready');
  return usable ? undefined : { ...waitOn(target, 'NotReady', 'is not ready'), resource: undefined };
}

/** The values of the reference fields, and the `…Ref` that each selector chose, to be written into the spec. */
export type Resolved = Readonly<{ values: JsonObject; chosen: JsonObject }>;

export function resolveReferences(kind: ManagedKind, object: KubeObject, candidates: Candidates) {
  const parameters = parametersOf(object);
  const values: JsonObject = {};
  const chosen: JsonObject = {};
  const waits: Wait[] = [];
  for (const [field, reference] of Object.entries(kind.shape.references ?? {})) {
    const matches = candidates[field];
    if (digString(parameters, field) || (!matches && !reference.required)) continue;
    if (!matches) {
      throw new UserError(`spec.forProvider: one of ${field}, ${field}Ref and ${field}Selector is required`);
    }
    // Taking the first would let whoever can create a match redirect the resource.
    if (matches.length > 1) {
      throw new UserError(
        `spec.forProvider.${field}Selector matches more than one: ${listSome(matches.map(describe))}`,
      );
    }
    const [target] = matches;
    const wait = waitFor(object, field, reference, target);
    if (wait) waits.push(wait);
    values[field] = digString(target, 'status', 'atProvider', reference.value);
    if (!parameters[`${field}Ref`]) chosen[`${field}Ref`] = { name: target?.metadata.name };
  }
  return { values, chosen, waits };
}
