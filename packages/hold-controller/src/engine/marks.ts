import {
  ANNOTATION,
  FINALIZER,
  filterEntries,
  finalizersOf,
  hasFinalizer,
  isCauseKey,
  isDeleting,
  type JsonObject,
  type KubeObject,
  LABEL,
  type Labels,
  labelOf,
  PROTECTED_BENEATH,
  sha256,
} from '@leafward/model';

/**
 * What can be wanted of an object. `protected` is cleared by "false" on the object and `beneath` is not.
 * `cleared` tells its controller that a "false" above it lifts its default. `guarded` is the finalizer.
 * `tracked` is the label alone, which brings an object into the watch.
 */
export type Mark = 'inUse' | 'protected' | 'beneath' | 'cleared' | 'guarded' | 'tracked';

/** For each wanted mark, its causes. */
export type Wanted = Pick<ReadonlyMap<Mark, ReadonlyMap<string, unknown>>, 'get' | 'has' | 'size'>;

/** One process. Each records its own causes, and the labels follow from the causes of all. */
export type Marker = Readonly<{
  shard?: string;
  /** Beside Crossplane, `crossplane.io/in-use` is Crossplane's to set and to remove. */
  setsInUseLabel: boolean;
}>;

export const shardSuffix = (shard: string | undefined): string =>
  shard ? `.${sha256(shard).slice(0, 8)}` : '';

const BENEATH_KEY = `${ANNOTATION.protectedBecause}.beneath`;

const causeKeysOf = ({ shard }: Marker) => ({
  inUse: ANNOTATION.inUseBecause + shardSuffix(shard),
  protected: ANNOTATION.protectedBecause + shardSuffix(shard),
  beneath: BENEATH_KEY + shardSuffix(shard),
});

export const recordedCause = (object: KubeObject, mark: 'inUse' | 'protected' | 'beneath', marker: Marker) =>
  object.metadata.annotations?.[causeKeysOf(marker)[mark]];

/** Keeps the recorded cause while it is true. The middle one lasts longest when they end in either order. */
function choose(causes: ReadonlyMap<string, unknown> | undefined, recorded: string | undefined) {
  if (!causes || (recorded !== undefined && causes.has(recorded))) return causes && recorded;
  return [...causes.keys()][causes.size >> 1];
}

function changes(old: Labels = {}, next: Readonly<Record<string, string | undefined>>) {
  const changed = Object.entries(next).filter(([key, value]) => old[key] !== value);
  return changed.length > 0
    ? Object.fromEntries(changed.map(([key, value]) => [key, value ?? null]))
    : undefined;
}

/** The merge patch of `metadata` that makes the object's marks the wanted ones, if they are not. */
export function marksPatch(object: KubeObject, wanted: Wanted, marker: Marker): JsonObject | undefined {
  const { uid, labels, annotations } = object.metadata;
  const keys = causeKeysOf(marker);
  const cause = (mark: keyof typeof keys) => choose(wanted.get(mark), annotations?.[keys[mark]]);
  // Under another UID, the causes were copied or restored along with the object.
  const isCopy = ![undefined, uid].includes(labelOf(object, LABEL.held));
  const found = Object.entries(filterEntries(annotations, (key) => isCauseKey(key)));
  const causes = {
    ...Object.fromEntries(found.map(([key, text]) => [key, isCopy ? undefined : text])),
    [keys.inUse]: cause('inUse'),
    [keys.protected]: wanted.has('beneath') ? undefined : cause('protected'),
    [keys.beneath]: cause('beneath'),
  };
  const has = (prefix: string) =>
    Object.entries(causes).some(([key, text]) => text && key.startsWith(prefix));

  // Guards, tracking and managed resources are the unsharded process's. A terminating object takes no new finalizer.
  const wasGuarded = hasFinalizer(object, FINALIZER.guard);
  const isGuarded = marker.shard ? wasGuarded : wanted.has('guarded') && (wasGuarded || !isDeleting(object));
  const others = finalizersOf(object).filter((finalizer) => finalizer !== FINALIZER.guard);

  const isInUse = has(ANNOTATION.inUseBecause);
  const isProtected = has(ANNOTATION.protectedBecause);
  const onlyTracked = marker.shard
    ? found.length === 0 && labelOf(object, LABEL.held) === uid
    : wanted.has('tracked');
  const isCleared = marker.shard ? labelOf(object, LABEL.protected) === 'false' : wanted.has('cleared');
  const protection = has(BENEATH_KEY) ? PROTECTED_BENEATH : String(isProtected);
  const patch = {
    annotations: changes(annotations, causes),
    labels: changes(labels, {
      [LABEL.held]: isInUse || isProtected || isGuarded || onlyTracked ? uid : undefined,
      [LABEL.protected]: isProtected || isCleared ? protection : undefined,
      ...(marker.setsInUseLabel && { [LABEL.inUse]: isInUse ? 'true' : undefined }),
    }),
    finalizers: isGuarded === wasGuarded ? undefined : [...others, ...(isGuarded ? [FINALIZER.guard] : [])],
  };
  return Object.values(patch).some(Boolean) ? patch : undefined;
}

export const isMarked = (object: KubeObject): boolean =>
  [LABEL.held, LABEL.inUse, LABEL.protected].some((label) => labelOf(object, label) !== undefined) ||
  hasFinalizer(object, FINALIZER.guard);
