import { ANNOTATION, annotationOf, filterEntries, type Manifest } from '@leafward/model';
import * as z from 'zod';

// The two annotations that carry proof of intent across a restart. One that cannot be read proves nothing.

/** All annotations of an object share 256 KiB, and kubectl keeps its own copy of the spec there. */
export const MAX_RECORD_BYTES = 64 * 1024;

export const fitsRecord = (value: unknown): boolean =>
  Buffer.byteLength(JSON.stringify(value)) <= MAX_RECORD_BYTES;

const fieldChange = z.object({
  path: z.array(z.string()).readonly(),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
});

const baseline = z.object({
  spec: z.record(z.string(), z.unknown()),
  /** What the XRD has done to that spec since, by a default or by dropping a field. */
  byXrd: z.array(fieldChange).optional(),
  /** The composite's generation, and its XRD's, when this was stored. */
  generation: z.number(),
  xrdGeneration: z.number(),
});

const renderRecord = z.object({
  owner: z.string(),
  /** On a top-level composite: its own spec as it was last rendered. */
  baseline: baseline.optional(),
  /** On a nested composite: the last of its parent's edits that it has acted on. */
  parentEdit: z.string().optional(),
  /** The UIDs of the resources that an edit is shown to have dropped, until they are gone. */
  dropped: z.array(z.string()).optional(),
});

const parentEdits = z.array(z.object({ id: z.string(), changes: z.array(fieldChange) }));

export type Baseline = z.infer<typeof baseline>;
export type RenderRecord = z.infer<typeof renderRecord>;
export type ParentEdit = z.infer<typeof parentEdits>[number];

function read<T>(schema: z.ZodType<T>, object: Manifest, key: string): T | undefined {
  const text = annotationOf(object, key);
  try {
    return text ? schema.parse(JSON.parse(text)) : undefined;
  } catch {
    return undefined;
  }
}

/** A restored copy has another UID, and a new claim another binding. Neither has edited anything. */
export const recordOwnerOf = (composite: Manifest): string =>
  [composite.metadata.uid, annotationOf(composite, ANNOTATION.binding)].filter(Boolean).join('/');

export function renderRecordOf(composite: Manifest): RenderRecord | undefined {
  const record = read(renderRecord, composite, ANNOTATION.rendered);
  return record?.owner === recordOwnerOf(composite) ? record : undefined;
}

export const parentEditsOf = (object: Manifest): ParentEdit[] =>
  read(parentEdits, object, ANNOTATION.parentEdits) ?? [];

/** Those that the composite has not acted on, oldest first. `carrier` is the composite, or its claim. */
export function pendingParentEdits(carrier: Manifest, composite: Manifest | undefined): ParentEdit[] {
  const edits = parentEditsOf(carrier);
  const last = composite && renderRecordOf(composite)?.parentEdit;
  return edits.slice(edits.findIndex(({ id }) => id === last) + 1);
}

const PRUNE_RECORDS: readonly string[] = [
  ANNOTATION.parentEdits,
  ANNOTATION.pruneApproved,
  ANNOTATION.rendered,
  ANNOTATION.withheld,
];

/** The composite as functions see it. One that copies annotations would spread these, and roll out each change. */
export function withoutPruneRecords<Composite extends Manifest>(composite: Composite): Composite {
  const annotations = filterEntries(composite.metadata.annotations, (key) => !PRUNE_RECORDS.includes(key));
  return { ...composite, metadata: { ...composite.metadata, annotations } };
}
