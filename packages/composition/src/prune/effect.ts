import type { Composed } from '@leafward/functions';
import { ANNOTATION, annotationOf, digRecord, keyOf, type Manifest } from '@leafward/model';
import { changesBetween, type FieldChange } from './own-spec.ts';
import { fitsRecord, pendingParentEdits, renderRecordOf } from './records.ts';

/** What an edit does by itself: the difference of two renders whose other inputs are the same. */
export type EditEffect = Readonly<{
  id: string;
  /** The keys of the objects that were wanted before the edit, and are not wanted after it. */
  dropped: ReadonlySet<string>;
  /** What it changes in each resource's spec, by key. */
  changes: ReadonlyMap<string, readonly FieldChange[]>;
}>;

const manifestsByKey = ({ resources }: Composed) =>
  new Map([...resources.values()].map(({ object }) => [keyOf(object), object]));

/** A resource that is skipped for now is still wanted. */
export const wantedKeysOf = (composed: Composed): Set<string> =>
  new Set([
    ...manifestsByKey(composed).keys(),
    ...[...composed.resources.values(), ...composed.skipped.values()].flatMap(({ observed }) =>
      observed ? [keyOf(observed)] : [],
    ),
  ]);

export function effectOf(id: string, before: Composed, after: Composed): EditEffect {
  const stillWanted = wantedKeysOf(after);
  const earlier = manifestsByKey(before);
  const specOf = (object: Manifest | undefined) => digRecord(object, 'spec') ?? {};
  const changes = [...manifestsByKey(after)]
    .filter(([key]) => earlier.has(key))
    .map(([key, object]) => [key, changesBetween(specOf(earlier.get(key)), specOf(object))] as const);
  return {
    id,
    dropped: new Set([...wantedKeysOf(before)].filter((key) => !stillWanted.has(key))),
    changes: new Map(changes),
  };
}

/** A composed composite, or a composed claim and the composite that it has. */
export type Nested = Readonly<{ child: Manifest; composite: Manifest | undefined }>;

export type HandDown = Readonly<{
  /** The child's `parent-edits` annotation, to be written together with its spec. */
  annotation: string | undefined;
  /** The child has this edit already, or has no need of it. */
  isDelivered: boolean;
}>;

/** Tells a nested composite which changes of its spec come from an edit, until it has acted on them. */
export function handDown({ child, composite }: Nested, effect: EditEffect | undefined): HandDown {
  const pending = pendingParentEdits(child, composite);
  const known = [composite && renderRecordOf(composite)?.parentEdit, ...pending.map(({ id }) => id)];
  const changes = [...(effect?.changes.get(keyOf(child)) ?? [])];
  const added =
    effect && changes.length > 0 && !known.includes(effect.id) ? [{ id: effect.id, changes }] : [];
  const isAdded = added.length > 0 && fitsRecord([...pending, ...added]);
  const edits = isAdded ? [...pending, ...added] : pending;
  // Resources mode cannot take an annotation off again, so an empty list stays.
  const isNeeded = edits.length > 0 || annotationOf(child, ANNOTATION.parentEdits) !== undefined;
  return { annotation: isNeeded ? JSON.stringify(edits) : undefined, isDelivered: !isAdded };
}
