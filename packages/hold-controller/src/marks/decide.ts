import {
  ANNOTATION,
  annotationOf,
  FINALIZER,
  filterEntries,
  finalizersOf,
  hasFinalizer,
  hasOwnMarks,
  holdingKindsOf,
  isCauseKey,
  isDeleting,
  type JsonObject,
  type KubeObject,
  LABEL,
  type Labels,
  labelOf,
  MARK_LABELS,
  NEEDED_THROUGH,
  neededThrough,
  PROTECTED_BENEATH,
  sha256,
} from '@leafward/model';
import type { Mark, Wanted } from './wants.ts';

/** One process. Each records its own causes, and the labels follow from the causes of all. */
export type Marker = Readonly<{
  shard?: string;
  /** Beside Crossplane, `crossplane.io/in-use` is Crossplane's to set and to remove. */
  setsInUseLabel: boolean;
}>;

export type Observed = Readonly<{
  object: KubeObject;
  wanted: Wanted;
  marker: Marker;
  /** It is of a kind that this process runs, or in the inventory of a composite. */
  isOurs: boolean;
  /** Whether objects of this `Kind.group`, or of any kind, may want the mark and have not been looked at. */
  isUnknown(mark: Mark, groupKind?: string): boolean;
}>;

export type Plan = Readonly<{
  /** The merge patch of `metadata` that makes the marks right, if they are not. */
  patch?: JsonObject;
  /** Marks that end with this patch. */
  lifted: readonly Mark[];
  /** Marks that are left as they are, since not all that may cause them has been read. */
  kept: readonly Mark[];
}>;

export const shardSuffix = (shard: string | undefined): string =>
  shard ? `.${sha256(shard).slice(0, 8)}` : '';

const CAUSE_KEYS: Partial<Record<Mark, string>> = {
  inUse: ANNOTATION.inUseBecause,
  needed: ANNOTATION.neededBecause,
  protected: ANNOTATION.protectedBecause,
  beneath: `${ANNOTATION.protectedBecause}.beneath`,
};

/** The marks that stop a delete, and so must not be lifted by mistake. */
const HOLDS: readonly Mark[] = ['inUse', 'needed', 'protected', 'beneath', 'guarded'];

/** A Secret that every tenant's ProviderConfig reads must not be written for each of them. */
const MAX_RECORDED_CONFIGS = 8;

export const recordedCause = (object: KubeObject, mark: Mark, { shard }: Marker): string | undefined =>
  CAUSE_KEYS[mark] && annotationOf(object, CAUSE_KEYS[mark] + shardSuffix(shard));

export const isMarked = (object: KubeObject): boolean =>
  MARK_LABELS.some((label) => labelOf(object, label) !== undefined) || hasFinalizer(object, FINALIZER.guard);

/**
 * Keeps the recorded cause while it is true, since each change of cause is a write. Causes tend to end oldest first or
 * newest first, so a new one is taken from the middle of the list, which outlasts half of them either way.
 */
function chooseCause(wanted: Wanted, mark: Mark, recorded: string | undefined): string | undefined {
  const causes = wanted.get(mark)?.causes;
  if (!causes || (recorded !== undefined && causes.has(recorded))) return causes && recorded;
  return [...causes.keys()][causes.size >> 1];
}

function changes(old: Labels = {}, next: Readonly<Record<string, string | undefined>>) {
  const changed = Object.entries(next).filter(([key, value]) => old[key] !== value);
  return changed.length > 0
    ? Object.fromEntries(changed.map(([key, value]) => [key, value ?? null]))
    : undefined;
}

function patchFor(object: KubeObject, wanted: Wanted, marker: Marker): JsonObject | undefined {
  const { uid, labels, annotations } = object.metadata;
  const suffix = shardSuffix(marker.shard);
  // Under another UID, the causes were copied or restored along with the object.
  const isCopy = ![undefined, uid].includes(labelOf(object, LABEL.held));
  const found = Object.entries(filterEntries(annotations, isCauseKey));
  const causes = Object.fromEntries(found.map(([key, text]) => [key, isCopy ? undefined : text]));
  for (const mark of HOLDS) {
    const isOutranked = mark === 'protected' && wanted.has('beneath');
    const cause = isOutranked ? undefined : chooseCause(wanted, mark, recordedCause(object, mark, marker));
    if (CAUSE_KEYS[mark]) causes[CAUSE_KEYS[mark] + suffix] = cause;
  }
  const kinds = HOLDS.map(
    (mark) => [mark, [...(wanted.get(mark)?.kinds.keys() ?? [])].sort()] as const,
  ).filter(([, names]) => names.length > 0);
  const configs = wanted.get('needed')?.configs;
  const through =
    configs?.size && configs.size <= MAX_RECORDED_CONFIGS ? [...configs.keys()].sort() : undefined;
  causes[ANNOTATION.heldBy + suffix] =
    kinds.length > 0
      ? JSON.stringify({ ...Object.fromEntries(kinds), [NEEDED_THROUGH]: through })
      : undefined;
  const has = (mark: Mark) =>
    Object.entries(causes).some(([key, text]) => text && key.startsWith(CAUSE_KEYS[mark] ?? mark));

  // Guards, tracking and managed resources are the unsharded process's. A terminating object takes no new finalizer.
  const wasGuarded = hasFinalizer(object, FINALIZER.guard);
  const isGuarded = marker.shard ? wasGuarded : wanted.has('guarded') && (wasGuarded || !isDeleting(object));
  const others = finalizersOf(object).filter((finalizer) => finalizer !== FINALIZER.guard);
  const isTracked = marker.shard ? found.length === 0 && hasOwnMarks(object) : wanted.has('tracked');
  const isCleared = marker.shard ? labelOf(object, LABEL.protected) === 'false' : wanted.has('cleared');
  const protection = has('beneath') ? PROTECTED_BENEATH : String(has('protected'));
  const patch = {
    annotations: changes(annotations, causes),
    labels: changes(labels, {
      [LABEL.held]: Object.values(causes).some(Boolean) || isGuarded || isTracked ? uid : undefined,
      [LABEL.protected]: has('protected') || isCleared ? protection : undefined,
      ...(marker.setsInUseLabel && { [LABEL.inUse]: has('inUse') ? 'true' : undefined }),
    }),
    finalizers: isGuarded === wasGuarded ? undefined : [...others, ...(isGuarded ? [FINALIZER.guard] : [])],
  };
  return Object.values(patch).some(Boolean) ? patch : undefined;
}

/**
 * That nothing wants a mark is no proof that its cause has ended. So each mark is stored with the kinds that caused
 * it, and it stays as it is until all of those have been read.
 */
export function decideMarks({ object, wanted, marker, isOurs, isUnknown }: Observed): Plan {
  const isOriginal = hasOwnMarks(object);
  // Copied labels hold nothing, and whoever copied them would put them back.
  if (!isOriginal && !isOurs && wanted.size === 0 && !hasFinalizer(object, FINALIZER.guard))
    return { lifted: [], kept: [] };

  const recordedKinds = holdingKindsOf(object, shardSuffix(marker.shard));
  const isRecorded = (mark: Mark) =>
    recordedKinds[mark] ||
    (mark === 'guarded'
      ? !marker.shard && hasFinalizer(object, FINALIZER.guard)
      : recordedCause(object, mark, marker));
  const recorded = isOriginal ? HOLDS.filter(isRecorded) : [];
  // A mark that 0.1.0 placed names no kinds, so its cause may be of any.
  const kept = recorded.filter(
    (mark) =>
      recordedKinds[mark]?.some((kind) => isUnknown(mark, kind)) ?? (!wanted.has(mark) && isUnknown(mark)),
  );
  const next = new Map(wanted);
  for (const mark of kept) {
    const cause = recordedCause(object, mark, marker) ?? 'Leafward cannot read what caused that';
    const kinds = new Set([...(recordedKinds[mark] ?? []), ...(wanted.get(mark)?.kinds.keys() ?? [])]);
    const configs = new Set(neededThrough(object, shardSuffix(marker.shard)));
    next.set(mark, { causes: new Set([cause]), kinds, configs });
  }
  return { patch: patchFor(object, next, marker), lifted: recorded.filter((mark) => !next.has(mark)), kept };
}
