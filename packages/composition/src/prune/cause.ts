import { ANNOTATION, describe, listSome, type Manifest, refOf } from '@leafward/model';
import type { RecordCause } from '@leafward/model/api';
import { deleted, namespaceDeleted } from '@leafward/teardown';
import { type EditInput, pendingEdit } from './edit.ts';
import { changesBetween } from './own-spec.ts';
import type { Prune } from './prune.ts';

export type Path = readonly string[];

/** The fields that the pending edit changed. Values are left out, since a spec may hold a secret. */
export function editedFields(input: EditInput): Path[] {
  const edit = input.isNested ? undefined : pendingEdit(input);
  return edit ? changesBetween(edit.before, edit.after, ['spec']).map(({ path }) => path) : [];
}

export type PruneFacts = Readonly<{
  composite: Manifest;
  /** The claim or composite whose spec people edit. */
  top: Manifest;
  /** Empty once the pass that saw the edit is over. */
  fields: readonly Path[];
  prunesAlways: boolean;
}>;

/** Why a resource was pruned, for its record. */
export function causeOfPrune({ object, cause }: Prune, facts: PruneFacts): RecordCause {
  const { composite, top, fields, prunesAlways } = facts;
  const dropped = `${describe(composite)} no longer rendered it`;
  switch (cause) {
    case 'Edit': {
      const what = fields.length > 0 ? listSome(fields.map((path) => path.join('.'))) : 'the spec';
      return { reason: 'Edited', message: `${what} of ${describe(top)} was edited`, object: refOf(top) };
    }
    case 'Approved':
      return {
        reason: 'Approved',
        message: `${dropped}, and its prune was approved`,
        object: refOf(composite),
      };
    case 'Allowed': {
      const rule = prunesAlways
        ? 'Leafward runs with --prune always'
        : `its Composition lists it in ${ANNOTATION.prune}`;
      return { reason: 'Allowed', message: `${dropped}, and ${rule}`, object: refOf(composite) };
    }
    case 'NoData':
      return { reason: 'Dropped', message: dropped, object: refOf(composite) };
    case 'AlreadyDeleting':
      return deleted(refOf(object));
    case 'NamespaceDeleted':
      return namespaceDeleted(object.metadata.namespace ?? '');
  }
}
