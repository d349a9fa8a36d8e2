import parseDuration from 'parse-duration';
import * as z from 'zod';
import {
  ANNOTATION,
  annotationOf,
  dig,
  filterEntries,
  groupOf,
  isBookkeeping,
  isCauseKey,
  isClaim,
  isComposite,
  isDeleting,
  KEY_PREFIX,
  LABEL,
  type Manifest,
  type Role,
  SETTINGS,
  type SettingRow,
  sameKind,
} from '../objects/index.ts';
import { DELETION_GUARD } from './deletion-guard.ts';
import { FUNCTION, isPackage } from './package.ts';
import { stagesProblem } from './rollout-stages.ts';
import { didYouMean } from './spelling.ts';

const duration = z.string().regex(/^(\d+(\.\d+)?(ms|s|m|h|d))+$/, 'expected a duration such as 24h or 90m');
const count = z.string().regex(/^[1-9]\d*$/, 'expected a whole number from 1 up');

function schemaOf({ value }: SettingRow): z.ZodType {
  if (value === 'duration') return duration;
  return 'example' in value ? z.string() : z.enum(value);
}

const VALUES = new Map(Object.values(SETTINGS).map((row) => [KEY_PREFIX + row.name, schemaOf(row)]));
VALUES.set(
  ANNOTATION.rollout,
  z.string().refine((text) => !stagesProblem(text), { error: ({ input }) => stagesProblem(String(input)) }),
);
VALUES.set(ANNOTATION.keepRevisions, count);
const KNOWN = new Set<string>(Object.values(ANNOTATION));
const NAMES = [...KNOWN].flatMap((key) => (key.startsWith(KEY_PREFIX) ? key.slice(KEY_PREFIX.length) : []));

/** Unknown `leafward.dev/` annotations and bad values, one message each. */
export function annotationProblems(object: Manifest): string[] {
  return Object.entries(object.metadata.annotations ?? {}).flatMap(([key, value]) => {
    if (!key.startsWith(KEY_PREFIX) || isCauseKey(key)) return [];
    const cause = KNOWN.has(key)
      ? VALUES.get(key)?.safeParse(value).error?.issues[0]?.message
      : `unknown key${didYouMean(key.slice(KEY_PREFIX.length), NAMES)}`;
    return cause ? [`metadata.annotations[${key}]: ${cause}`] : [];
  });
}

/** What the caller knows of an object, and a manifest in a file does not show. */
export type Standing = Readonly<{ isComposed?: boolean; isClaimOrComposite?: boolean }>;

const ROWS = new Map<string, SettingRow>(Object.values(SETTINGS).map((row) => [KEY_PREFIX + row.name, row]));
const LABEL_KEYS = new Set<string>(Object.values(LABEL));

/** The groups of Kubernetes and of Crossplane's own kinds. Any other may be a provider's. */
const NO_PROVIDERS = /^[^.]*$|\.k8s\.io$|^((apiextensions|pkg|protection)\.)?(crossplane\.io|leafward\.dev)$/;

function rolesOf(object: Manifest, standing: Standing): Record<Role, boolean> {
  const isXrd = object.kind === 'CompositeResourceDefinition';
  const isInstance = standing.isClaimOrComposite || isClaim(object) || isComposite(object);
  return {
    XRD: isXrd,
    'XRD with claims': isXrd && !!dig(object, 'spec', 'claimNames'),
    Composition: object.kind === 'Composition' || object.kind === 'CompositionRevision',
    Function: sameKind(object, FUNCTION),
    Package: isPackage(object),
    DeletionGuard: sameKind(object, DELETION_GUARD),
    // One that was released or restored keeps this annotation, and the settings that it was composed with.
    'Composed resource': !!standing.isComposed || !!annotationOf(object, ANNOTATION.resourceName),
    'Deleted composite': isInstance && !isClaim(object) && isDeleting(object),
    'Managed resource': !isInstance && !NO_PROVIDERS.test(groupOf(object)),
    Anything: true,
  };
}

const PHRASES: Readonly<Record<Role, string>> = {
  XRD: 'an XRD',
  'XRD with claims': 'an XRD that has spec.claimNames',
  Composition: 'a Composition',
  Function: 'a Function',
  Package: 'a Provider, Function or Configuration',
  DeletionGuard: 'a DeletionGuard',
  'Composed resource': 'a resource in a Composition',
  'Deleted composite': 'a composite that is being deleted',
  'Managed resource': 'a managed resource',
  Anything: 'any object',
};

/** The settings that cannot take effect where they stand, one message each. */
export function misplacedSettings(object: Manifest, standing: Standing = {}): string[] {
  const { annotations, labels, uid } = object.metadata;
  const asAnnotations = Object.keys(annotations ?? {}).flatMap((key) => {
    const on = ROWS.get(key)?.on;
    if (!on) return [];
    const roles = rolesOf(object, standing);
    const isLeafwardsCopy = isBookkeeping(key) && uid !== undefined && isComposite(object);
    if (isLeafwardsCopy || on.some((role) => roles[role])) return [];
    const places = on.map((role) => PHRASES[role]).join(' or ');
    return [`metadata.annotations[${key}]: has no effect here; it works only on ${places}`];
  });
  const asLabels = Object.keys(labels ?? {})
    .filter((key) => ROWS.has(key) && !LABEL_KEYS.has(key))
    .map((key) => `metadata.labels[${key}]: has no effect as a label; make it an annotation`);
  return [...asAnnotations, ...asLabels];
}

export const settingProblems = (object: Manifest, standing?: Standing): string[] => [
  ...annotationProblems(object),
  ...misplacedSettings(object, standing),
];

/** In milliseconds. A bad value reads as a grace without end, never as none. */
export function deleteGraceOf(xrd: Manifest): number | undefined {
  const text = annotationOf(xrd, ANNOTATION.deleteGrace);
  if (text === undefined) return undefined;
  return (duration.safeParse(text).success ? parseDuration(text) : null) ?? Number.POSITIVE_INFINITY;
}

export type RolloutTimes = Readonly<{ soakMs: number; timeoutMs: number }>;
export type RolloutSettings = RolloutTimes | Readonly<{ problem: string }>;

/** Of a Composition or a revision. A bad value stops the rollout, and never reads as the default. */
export function rolloutSettingsOf(composition: Manifest): RolloutSettings {
  const keys: readonly string[] = [ANNOTATION.rollout, ANNOTATION.rolloutSoak, ANNOTATION.rolloutTimeout];
  const annotations = filterEntries(composition.metadata.annotations, (key) => keys.includes(key));
  const [problem] = annotationProblems({
    ...composition,
    metadata: { ...composition.metadata, annotations },
  });
  const ms = (key: string, fallback: string) => parseDuration(annotations[key] ?? fallback) ?? 0;
  return problem
    ? { problem }
    : { soakMs: ms(ANNOTATION.rolloutSoak, '30s'), timeoutMs: ms(ANNOTATION.rolloutTimeout, '10m') };
}

const KEPT_REVISIONS = 10;

/** How many revisions stay although nothing uses them. A bad value keeps them all. */
export function keptRevisionsOf(composition: Manifest): number {
  const text = annotationOf(composition, ANNOTATION.keepRevisions);
  if (text === undefined) return KEPT_REVISIONS;
  return count.safeParse(text).success ? Number(text) : Number.POSITIVE_INFINITY;
}

/** A big provider's image can take minutes to pull. */
const UPGRADE_TIMEOUT_MS = 5 * 60_000;

/** In milliseconds. A bad value reads as the default. */
export function upgradeTimeoutOf(pkg: Manifest): number {
  const { data: text } = duration.safeParse(annotationOf(pkg, ANNOTATION.upgradeTimeout));
  return (text && parseDuration(text)) || UPGRADE_TIMEOUT_MS;
}
