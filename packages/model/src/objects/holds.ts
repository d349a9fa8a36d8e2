import { filterEntries } from './json.ts';
import { ANNOTATION, LABEL } from './keys.ts';
import { annotationOf, type Labels, labelOf, type Manifest } from './object.ts';
import { ownersOf } from './ownership.ts';

export type HoldReason = 'InUse' | 'Protected';

/** A hold that refuses everyone. `cause` says why, and how to end it. */
export type Hold = Readonly<{ reason: HoldReason; cause: string }>;

/** The annotation that records a hold's cause. A shard adds `.` and a suffix of its own to the key. */
export const CAUSE_ANNOTATION: Readonly<Record<HoldReason, string>> = {
  InUse: ANNOTATION.inUseBecause,
  Protected: ANNOTATION.protectedBecause,
};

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

export const isCauseKey = (key: string, reason?: HoldReason): boolean =>
  (reason ? [CAUSE_ANNOTATION[reason]] : Object.values(CAUSE_ANNOTATION)).some((name) =>
    key.startsWith(name),
  );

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

// Operators copy labels and annotations to their children. The UID tells the original from a copy.
const recordedCause = (object: Manifest, reason: HoldReason): string | undefined =>
  labelOf(object, LABEL.held) === object.metadata.uid
    ? Object.entries(object.metadata.annotations ?? {}).find(([key]) => isCauseKey(key, reason))?.[1]
    : undefined;

function protectionCause(object: Manifest): string | undefined {
  if (Object.keys(object.metadata.annotations ?? {}).some(isMisspeltProtection))
    return MISSPELT_PROTECTION.cause;
  const setting = protectionSetting(object);
  if (setting === false && labelOf(object, LABEL.protected) !== PROTECTED_BENEATH) return undefined;
  return recordedCause(object, 'Protected') ?? (setting ? OWN_PROTECTION : undefined);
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

const HOLD_LABELS = new Set<string>([LABEL.held, LABEL.inUse, LABEL.owned, LABEL.protected]);

/** Labels or annotations without the marks of holds, which belong to one object and are never copied. */
export const withoutHolds = (entries: Labels | undefined, field: 'labels' | 'annotations'): Labels =>
  filterEntries(entries, (key) => (field === 'labels' ? !HOLD_LABELS.has(key) : !isCauseKey(key)));
