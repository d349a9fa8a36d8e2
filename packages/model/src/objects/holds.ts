import { digArray, digRecord, filterEntries } from './json.ts';
import { ANNOTATION, LABEL } from './keys.ts';
import { annotationOf, groupKindOf, type Labels, labelOf, type Manifest } from './object.ts';
import { controllerOf, ownersOf } from './ownership.ts';

export type HoldReason = 'InUse' | 'Protected';

/** A hold that refuses everyone. `cause` says why, and how to end it. */
export type Hold = Readonly<{ reason: HoldReason; cause: string }>;

/** The annotation that records a hold's cause. A shard adds `.` and a suffix of its own to the key. */
export const CAUSE_ANNOTATION = {
  InUse: ANNOTATION.inUseBecause,
  Needed: ANNOTATION.neededBecause,
  Protected: ANNOTATION.protectedBecause,
} as const;

/** The value of the protected label where the cause lies beneath, so that "false" on the object cannot clear it. */
export const PROTECTED_BENEATH = 'beneath';

export const OWN_PROTECTION = `it has the annotation ${ANNOTATION.protected}. Set that to "false" to allow the delete`;

/** An annotation that matches `like` and not `known` was meant to protect. JavaScript and CEL both read these. */
export const MISSPELT_PROTECTION = {
  like: '^leafward[.]dev/[Pp]r?ot',
  known: '/(protected(-by-claim|-because.*)?|protect-by-default)$',
  cause: `it has an annotation that looks like a misspelling of ${ANNOTATION.protected}. Correct or remove that`,
} as const;

const [LIKE, KNOWN] = [new RegExp(MISSPELT_PROTECTION.like), new RegExp(MISSPELT_PROTECTION.known)];
const isMisspeltProtection = (key: string): boolean => LIKE.test(key) && !KNOWN.test(key);

const CAUSE_KEYS = [...Object.values(CAUSE_ANNOTATION), ANNOTATION.heldBy];

/** Whether Leafward writes this annotation to say why the object is held. */
export const isCauseKey = (key: string): boolean => CAUSE_KEYS.some((name) => key.startsWith(name));

/** What the object itself says about protection. A bad value never reads as off. */
export function protectionSetting(object: Manifest): boolean | undefined {
  const value = annotationOf(object, ANNOTATION.protected);
  return value === undefined ? undefined : value !== 'false';
}

/** Says that a default does not apply, because of a "false" on the object or on something above it. */
export const isDefaultProtectionCleared = (object: Manifest): boolean =>
  protectionSetting(object) === false || labelOf(object, LABEL.protected) === 'false';

export const isProtectionFromClaim = (composite: Manifest): boolean =>
  annotationOf(composite, ANNOTATION.protectedByClaim) ===
  (annotationOf(composite, ANNOTATION.protected) ?? null);

/** The annotations that carry a claim's setting to its composite, unless the platform has protected that. */
export function protectionPassedDown(claim: Manifest, composite: Manifest | undefined): Labels {
  const value = annotationOf(claim, ANNOTATION.protected);
  const isPlatforms = composite && protectionSetting(composite) && !isProtectionFromClaim(composite);
  if (value === undefined || isPlatforms) return {};
  return { [ANNOTATION.protected]: value, [ANNOTATION.protectedByClaim]: value };
}

/** The "owned" hold, for the create request of what this object owns. */
export const ownedLabel = (owner: Manifest): Labels => ({ [LABEL.owned]: owner.metadata.uid ?? '' });

/** Kubernetes and operators copy labels to children that the collector must still take. A copy names no owner. */
export const isOwned = (object: Manifest): boolean =>
  ownersOf(object).some(({ uid }) => uid === labelOf(object, LABEL.owned));

/** Operators copy labels and annotations to their children. The UID tells the original from a copy. */
export const hasOwnMarks = (object: Manifest): boolean => labelOf(object, LABEL.held) === object.metadata.uid;

const annotationKeysOf = (object: Manifest) => Object.keys(object.metadata.annotations ?? {});

function recordedCause(object: Manifest, reason: keyof typeof CAUSE_ANNOTATION): string | undefined {
  const isKey = (key: string) => key.startsWith(CAUSE_ANNOTATION[reason]);
  const key = hasOwnMarks(object) ? annotationKeysOf(object).find(isKey) : undefined;
  return key && annotationOf(object, key);
}

/** Why a managed resource could not be deleted without this object. It keeps off the collectors, but not people. */
export const neededBecause = (object: Manifest): string | undefined => recordedCause(object, 'Needed');

type HoldingKinds = Readonly<Record<string, readonly string[] | undefined>>;

/** Beside the marks in `held-by`: the keys of the ProviderConfigs through which the object is needed. */
export const NEEDED_THROUGH = 'neededThrough';

function heldByOf(object: Manifest, suffix: string): HoldingKinds {
  try {
    const recorded: unknown = JSON.parse(annotationOf(object, ANNOTATION.heldBy + suffix) ?? '{}');
    const marks = Object.keys(digRecord(recorded) ?? {});
    return Object.fromEntries(marks.map((mark) => [mark, digArray(recorded, mark).map(String)]));
  } catch {
    // A record that was spoilt by hand reads as none, with which a hold is harder to lift.
    return {};
  }
}

/** For each of the object's marks, the `Kind.group` of whatever caused it. A shard has a `suffix` of its own. */
export const holdingKindsOf = (object: Manifest, suffix = ''): HoldingKinds =>
  filterEntries(heldByOf(object, suffix), (mark) => mark !== NEEDED_THROUGH);

/** Undefined if there are too many to record. */
export const neededThrough = (object: Manifest, suffix = ''): readonly string[] | undefined =>
  heldByOf(object, suffix)[NEEDED_THROUGH];

/** `kinds` are those of the resources that need an object, and of their ProviderConfigs. */
export type RecordedNeed = Readonly<{ kinds: readonly string[]; configs: readonly string[] | undefined }>;

/** One for each shard that has marked the object. */
export const recordedNeedsOf = (object: Manifest): RecordedNeed[] =>
  annotationKeysOf(object)
    .filter((key) => key.startsWith(ANNOTATION.heldBy))
    .map((key) => heldByOf(object, key.slice(ANNOTATION.heldBy.length)))
    .map((record) => ({ kinds: record.needed ?? [], configs: record[NEEDED_THROUGH] }));

export const needingKindsOf = (object: Manifest): string[] =>
  recordedNeedsOf(object).flatMap(({ kinds }) => kinds);

/** Kinds whose annotations come from a workload or its pod template. A rollout has to be able to delete them. */
export const TEMPLATED_KINDS = ['Pod.', 'ReplicaSet.apps', 'ControllerRevision.apps'];

/** How the keys begin that Leafward writes beside the annotation `protected`, and that are copied along with it. */
export const COPIED_WITH_PROTECTION = `${ANNOTATION.protected}-`;

/** Whether another controller made the object, and gave it annotations that were meant for something else. */
export const hasCopiedProtection = (object: Manifest): boolean =>
  !!controllerOf(object) &&
  !isOwned(object) &&
  (TEMPLATED_KINDS.includes(groupKindOf(object)) ||
    (!hasOwnMarks(object) && annotationKeysOf(object).some((key) => key.startsWith(COPIED_WITH_PROTECTION))));

const hasMisspeltProtection = (object: Manifest) => annotationKeysOf(object).some(isMisspeltProtection);

/** Whether the object's own annotations protect it, whatever marks Leafward has or has not placed. */
export const isProtectedByAnnotation = (object: Manifest): boolean =>
  (protectionSetting(object) || hasMisspeltProtection(object)) && !hasCopiedProtection(object);

function protectionCause(object: Manifest): string | undefined {
  const isAnnotated = isProtectedByAnnotation(object);
  if (isAnnotated && hasMisspeltProtection(object)) return MISSPELT_PROTECTION.cause;
  if (protectionSetting(object) === false && labelOf(object, LABEL.protected) !== PROTECTED_BENEATH)
    return undefined;
  return recordedCause(object, 'Protected') ?? (isAnnotated ? OWN_PROTECTION : undefined);
}

/** A terminating object for which this is true stays, and nothing beneath it is deleted. */
export const isProtected = (object: Manifest): boolean => protectionCause(object) !== undefined;

/** The holds that would refuse anyone's delete, as admission sees them. Crossplane's Usages set only the label. */
export function holdsOn(object: Manifest): Hold[] {
  const isLabelled =
    labelOf(object, LABEL.inUse) === 'true' &&
    [undefined, object.metadata.uid].includes(labelOf(object, LABEL.held));
  const causes: [HoldReason, string | undefined][] = [
    ['Protected', protectionCause(object)],
    ['InUse', recordedCause(object, 'InUse') ?? (isLabelled ? 'a Usage names it' : undefined)],
  ];
  return causes.flatMap(([reason, cause]) => (cause === undefined ? [] : [{ reason, cause }]));
}

/** The labels that the hold controller places and lifts. The owned label is placed by the owner. */
export const MARK_LABELS: readonly string[] = [LABEL.held, LABEL.inUse, LABEL.protected];

const HOLD_LABELS = new Set([...MARK_LABELS, LABEL.owned]);

/** Whether this is the key of a label or an annotation that holds an object, or says why. */
export const isHoldMark = (key: string): boolean => HOLD_LABELS.has(key) || isCauseKey(key);

/** Labels or annotations without the marks of holds, which belong to one object and are never copied. */
export const withoutHolds = (entries: Labels | undefined, field: 'labels' | 'annotations'): Labels =>
  filterEntries(entries, (key) => (field === 'labels' ? !HOLD_LABELS.has(key) : !isCauseKey(key)));
