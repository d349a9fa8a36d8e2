import { dig, inheritedFrom, type JsonObject, type Manifest, sameJson, sha256 } from '@leafward/model';
import type { Definition } from '@leafward/model/api';
import {
  changesBetween,
  type FieldChange,
  ownSpecOf,
  withChanges,
  withOwnSpec,
  withoutChanges,
} from './own-spec.ts';
import {
  type Baseline,
  fitsRecord,
  parentEditsOf,
  pendingParentEdits,
  type RenderRecord,
  recordOwnerOf,
  renderRecordOf,
} from './records.ts';

export type EditInput = Readonly<{
  definition: Definition;
  /** As it is stored. */
  composite: Manifest;
  claim?: Manifest;
  /** Another composite writes its spec, or its claim's. */
  isNested: boolean;
}>;

/** An edit of a top-level spec that no render has acted on yet, as it reaches one composite's own spec. */
export type Edit = Readonly<{ id: string; before: JsonObject; after: JsonObject }>;

const generationOf = ({ metadata }: Manifest): number => metadata.generation ?? 0;

const asServed = ({ definition, composite }: EditInput, spec: JsonObject): JsonObject =>
  ownSpecOf(definition, withOwnSpec(definition, composite, spec));

/** After two edits of the XRD, a schema that is no longer known may have dropped fields from the spec. */
function usableBaseline({ definition, composite }: EditInput): Baseline | undefined {
  const baseline = renderRecordOf(composite)?.baseline;
  const xrdEdits = generationOf(definition.xrd) - (baseline?.xrdGeneration ?? 0);
  return xrdEdits === 0 || xrdEdits === 1 ? baseline : undefined;
}

function editOf(origin: unknown, before: JsonObject, after: JsonObject): Edit | undefined {
  if (sameJson(before, after)) return undefined;
  return { id: sha256(JSON.stringify([origin, before, after])).slice(0, 12), before, after };
}

/** What the XRD makes of a spec today, and has made of it before. A write may have stored either for good. */
function xrdChangesOf(input: EditInput, spec: JsonObject, earlier: readonly FieldChange[]): FieldChange[] {
  const today = changesBetween(spec, asServed(input, spec));
  const stillApplies = (change: FieldChange) =>
    sameJson(dig(spec, ...change.path), change.before) && !today.some((it) => sameJson(it, change));
  return [...earlier.filter(stillApplies), ...today];
}

/** A schema that is no longer known may have changed the claim alone, which passes that down later. */
function unexplainedChangesOf({ definition, composite, claim }: EditInput): FieldChange[] {
  if (!claim || !renderRecordOf(composite)?.baseline) return [];
  const passedDown = { ...composite, spec: inheritedFrom(claim).spec };
  return changesBetween(ownSpecOf(definition, composite), ownSpecOf(definition, passedDown));
}

/** Those of the XRD's changes that a spec shows. */
function changesKeptIn(input: EditInput, spec: JsonObject, { spec: earlier, byXrd = [] }: Baseline) {
  // A field that was dropped comes back with its default.
  const defaulted = asServed(input, withChanges(earlier, byXrd));
  return byXrd.filter(({ path, before, after }) => {
    const value = dig(spec, ...path);
    // A list is one value, so an edit of one item may carry what the XRD did to another.
    if (Array.isArray(before) && Array.isArray(after) && !sameJson(value, before)) return true;
    return sameJson(value, after) || sameJson(value, dig(defaulted, ...path));
  });
}

/** What the XRD has changed is put on both sides, and so is never taken for the edit. */
function ownEdit(input: EditInput): Edit | undefined {
  const { definition, composite } = input;
  const baseline = usableBaseline(input);
  if (!baseline || generationOf(composite) <= baseline.generation) return undefined;
  const after = asServed(input, ownSpecOf(definition, composite));
  const byXrd = baseline.byXrd ? changesKeptIn(input, after, baseline) : [];
  const before = asServed(input, withChanges(baseline.spec, byXrd));
  return editOf([composite.metadata.uid, baseline.generation], before, after);
}

/** Whatever else the parent changed in this spec is on both sides, and so is never taken for the edit. */
function inheritedEdit({ definition, composite }: EditInput): Edit | undefined {
  const edits = renderRecordOf(composite) ? pendingParentEdits(composite, composite) : [];
  const changes = edits.flatMap((edit) => edit.changes);
  const spec = ownSpecOf(definition, composite);
  return editOf(edits.at(-1)?.id, withoutChanges(spec, changes), withChanges(spec, changes));
}

export const pendingEdit = (input: EditInput): Edit | undefined =>
  input.isNested ? inheritedEdit(input) : ownEdit(input);

export type Progress = Readonly<{
  /** The composite as this pass stores it. */
  next: Manifest;
  /** False keeps the edit pending, because a nested composite has yet to hear of it. */
  isEditDone: boolean;
  dropped: readonly string[];
}>;

function nextBaseline(input: EditInput, { next, isEditDone }: Progress): Baseline | undefined {
  const { definition, composite } = input;
  const baseline = usableBaseline(input);
  const current = ownSpecOf(definition, composite);
  const start = !baseline || (isEditDone && ownEdit(input)) ? current : baseline.spec;
  // Resources mode may patch the composite's spec, which is no edit either.
  const spec = withChanges(start, changesBetween(current, ownSpecOf(definition, next)));
  const earlier = renderRecordOf(composite)?.baseline?.byXrd ?? [];
  const unexplained = baseline ? [] : unexplainedChangesOf(input);
  const changes = xrdChangesOf(input, spec, [...earlier, ...unexplained]);
  const content = { spec, byXrd: changes.length > 0 ? changes : undefined };
  if (!fitsRecord(content)) return undefined;
  if (baseline && !isEditDone)
    return { ...content, generation: baseline.generation, xrdGeneration: baseline.xrdGeneration };

  // The write that stores this record starts a generation too, if it changes the spec.
  const served = (it: Manifest) => withOwnSpec(definition, it, ownSpecOf(definition, it)).spec;
  const changesSpec = !sameJson(composite.spec, next.spec) && !sameJson(served(composite), served(next));
  const generation = generationOf(composite) + Number(changesSpec);
  return { ...content, generation, xrdGeneration: generationOf(definition.xrd) };
}

/** What the composite must remember of a successful render, to tell the next edit from any other change. */
export function nextRenderRecord(input: EditInput, progress: Progress): RenderRecord {
  const { composite, isNested } = input;
  const earlier = renderRecordOf(composite)?.parentEdit;
  const latest = progress.isEditDone ? parentEditsOf(composite).at(-1)?.id : undefined;
  return {
    owner: recordOwnerOf(composite),
    ...(isNested ? { parentEdit: latest ?? earlier } : { baseline: nextBaseline(input, progress) }),
    dropped: progress.dropped.length > 0 ? progress.dropped.toSorted() : undefined,
  };
}
