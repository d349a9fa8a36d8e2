import {
  ANNOTATION,
  annotationOf,
  digRecord,
  digString,
  FINALIZER,
  hasFinalizer,
  isRecord,
  type KubeObject,
  type Metadata,
} from '@leafward/model';
import QuickLru from 'quick-lru';

/**
 * Kubernetes' `FieldsV1`. A member is `f:NAME` for a field, `k:KEYS` for an item of a keyed list, `v:VALUE` for
 * an item of a set, or `.` for the container itself. A value that is owned as a whole has no members.
 */
export type FieldSet = Readonly<{ [member: string]: FieldSet | undefined }>;

/** Who writes with merge patches: Leafward, and Crossplane before it, whose manager is the name of its binary. */
export const MERGING_MANAGER = /^(crossplane|leafward$)/;
/** The API server's name for the owner of whatever a first apply finds on an object that has no managers. */
export const LEFTOVER_MANAGER = 'before-first-apply';
/** Stands for the merging managers together, where the name of an applying one is expected. */
export const MERGED = '';

const isOurs = (manager: string): boolean =>
  MERGING_MANAGER.test(manager) ||
  manager.startsWith('apiextensions.crossplane.io/') ||
  manager === LEFTOVER_MANAGER;

type Owners = Readonly<{ ours: Readonly<Record<string, FieldSet>>; others?: FieldSet }>;

// `managedFields` is often half of an object, so it is not kept. These excerpts live as long as the object does.
const ownersByObject = new WeakMap<Metadata, Owners>();
/** All objects of one template have equal sets, and so share one. */
const sharedSets = new QuickLru<string, FieldSet>({ maxSize: 2_000 });

function shared(fields: FieldSet): FieldSet {
  // Owner references are keyed by UID, which would make every set unique. They are compared by value.
  const set = { ...fields, 'f:metadata': { ...fields['f:metadata'], 'f:ownerReferences': undefined } };
  const text = JSON.stringify(set);
  const known = sharedSets.get(text);
  if (!known) sharedSets.set(text, set);
  return known ?? set;
}

function union(a: FieldSet | undefined, b: FieldSet | undefined): FieldSet | undefined {
  if (!a || !b) return a ?? b;
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((name) => [name, union(a[name], b[name])]));
}

/** Keeps, from an object's `managedFields`, the little that deciding on a later write needs. */
export function noteFieldOwners(object: KubeObject, managedFields: unknown): KubeObject {
  if (!Array.isArray(managedFields)) return object;
  const isRendered = annotationOf(object, ANNOTATION.fields) || annotationOf(object, ANNOTATION.resourceName);
  let hasOurStatus = hasFinalizer(object, FINALIZER.composite) || hasFinalizer(object, FINALIZER.claim);
  const ours: Record<string, FieldSet> = {};
  let others: FieldSet | undefined;

  for (const entry of managedFields) {
    const manager = digString(entry, 'manager') ?? '';
    const fields = (digRecord(entry, 'fieldsV1') ?? {}) as FieldSet;
    if (!isOurs(manager))
      others = union(others, { 'f:status': fields['f:status'], 'f:data': fields['f:data'] });
    else if (entry.subresource) hasOurStatus ||= manager === 'leafward';
    else if (isRendered && entry.apiVersion === object.apiVersion) {
      if (entry.operation === 'Apply') ours[manager] = shared(fields);
      else if (MERGING_MANAGER.test(manager)) ours[MERGED] = shared(union(ours[MERGED], fields) ?? fields);
    }
  }
  const isShared = hasOurStatus || annotationOf(object, ANNOTATION.published);
  if (isRendered || isShared)
    ownersByObject.set(object.metadata, { ours, others: isShared ? others : undefined });
  return object;
}

/** What this manager of Leafward's still owns. Whoever changes or removes a field takes it out of this set. */
export const fieldsOwnedBy = (object: KubeObject, manager: string): FieldSet | undefined =>
  ownersByObject.get(object.metadata)?.ours[manager];

/** What others own in a status that Leafward writes, or in the data of a Secret that it publishes. */
export const fieldsOfOthers = (object: KubeObject, field: 'status' | 'data'): FieldSet | undefined =>
  ownersByObject.get(object.metadata)?.others?.[`f:${field}`];

export const membersOf = (set: FieldSet | undefined): string[] =>
  Object.keys(set ?? {}).filter((member) => member !== '.');

/** The keys or the value by which a `k:` or `v:` member names its item. */
export const itemIdOf = (member: string): unknown => JSON.parse(member.slice(2));

export const isItem = (item: unknown, id: unknown): boolean =>
  isRecord(id) && isRecord(item) ? Object.keys(id).every((key) => item[key] === id[key]) : item === id;
