// What the controllers read off a package and its revisions.
import {
  ANNOTATION,
  annotationOf,
  conditionOf,
  dig,
  digArray,
  digString,
  isConditionTrue,
  type KubeObject,
  type Labels,
  labelOf,
  type Manifest,
  type ObjectRef,
  once,
  parseJson,
  parseRef,
} from '@leafward/model';
import { lockDependency, PACKAGE_LABEL, packageTypeOf } from '@leafward/model/api';
import * as z from 'zod';

const stateSchema = z.object({
  /** Absent on a revision that Crossplane made. */
  digest: z.string().optional(),
  dependencies: z.array(lockDependency).optional(),
  capabilities: z.array(z.string()).readonly().optional(),
  /** When it was put in charge, for as long as it is. */
  activatedAt: z.string().optional(),
  /** The revision that runs again if this one does not become healthy. Absent once it has. */
  fallback: z.string().optional(),
  /** It was healthy before, and is in charge again because an upgrade failed. */
  isProven: z.boolean().optional(),
  /** A digest of its objects as they were once installed. While it matches them, the package is not needed. */
  installed: z.string().optional(),
  /** `VERSION of NAME` for each stored version that its package no longer has. */
  keptVersions: z.array(z.string()).optional(),
  /** Its package is being deleted and has no instances left, so nothing is put back. */
  isRemoving: z.boolean().optional(),
  /** Why it was given up, and at which generation of the package. */
  failure: z.object({ message: z.string(), generation: z.number() }).optional(),
});

/** What Leafward records on a revision, so that it needs no registry and no memory to go on. */
export type RevisionState = Readonly<z.output<typeof stateSchema>>;

const states = new WeakMap<Manifest, RevisionState>();

export const stateOf = (revision: Manifest): RevisionState =>
  once(
    states,
    revision,
    () => stateSchema.safeParse(parseJson(annotationOf(revision, ANNOTATION.revisionState) ?? '')).data ?? {},
  );

export const stateAnnotation = (state: RevisionState): Labels => ({
  [ANNOTATION.revisionState]: JSON.stringify(state),
});

/** Whether its constraints and dependencies are met. Before an upgrade, also whether its objects pass a dry run. */
export const CHECKED = 'Checked';
/** There while kinds or versions are kept that the package no longer has. */
export const KEPT = 'Kept';
export const REVISION_HEALTHY = 'RevisionHealthy';
export const RUNTIME_HEALTHY = 'RuntimeHealthy';

export const packageNameOf = (revision: Manifest): string => labelOf(revision, PACKAGE_LABEL.package) ?? '';
export const isActive = (revision: Manifest): boolean => dig(revision, 'spec', 'desiredState') === 'Active';
export const numberOf = (revision: Manifest): number => Number(dig(revision, 'spec', 'revision') ?? 0);
export const imageOf = (object: Manifest): string =>
  digString(object, 'spec', 'image') ?? digString(object, 'spec', 'package') ?? '';
export const isManual = (pkg: Manifest): boolean => dig(pkg, 'spec', 'revisionActivationPolicy') === 'Manual';

export const objectRefsOf = (revision: Manifest): ObjectRef[] =>
  digArray(revision, 'status', 'objectRefs').flatMap((ref) => parseRef(ref) ?? []);

export const latestOf = (revisions: readonly KubeObject[]): KubeObject | undefined =>
  revisions.toSorted((a, b) => numberOf(b) - numberOf(a))[0];

/** Two are Active in the middle of a switch, and after someone has activated one by hand. */
export function inChargeOf(revisions: readonly KubeObject[]): KubeObject | undefined {
  const since = (revision: KubeObject) => stateOf(revision).activatedAt ?? '';
  return revisions
    .filter(isActive)
    .sort((a, b) => since(b).localeCompare(since(a)) || numberOf(a) - numberOf(b))[0];
}

/** The condition, unless it was written before the last change of the spec. */
export function currentCondition(object: Manifest, type: string) {
  const condition = conditionOf(object, type);
  // Crossplane 1.x records no generation.
  return [undefined, object.metadata.generation].includes(condition?.observedGeneration)
    ? condition
    : undefined;
}

export const healthConditionsOf = (revision: Manifest): string[] =>
  packageTypeOf(revision)?.hasRuntime ? [REVISION_HEALTHY, RUNTIME_HEALTHY] : [REVISION_HEALTHY];

export const isHealthy = (revision: Manifest): boolean =>
  healthConditionsOf(revision).every((type) => isConditionTrue(revision, type));

/** What the first condition that is not True says. One from before the last change of the spec says nothing. */
export function ailmentOf(
  revision: Manifest,
): Readonly<{ status: 'False' | 'Unknown'; message: string }> | undefined {
  const checked = currentCondition(revision, CHECKED);
  if (checked?.status === 'False') return { status: 'False', message: checked.message ?? checked.reason };
  const type = healthConditionsOf(revision).find(
    (type) => currentCondition(revision, type)?.status !== 'True',
  );
  if (!type) return undefined;
  const { status, message } = currentCondition(revision, type) ?? {};
  const waiting = type === RUNTIME_HEALTHY ? 'waiting for its pod' : 'waiting for its objects';
  return { status: status === 'False' ? status : 'Unknown', message: message ?? waiting };
}

/** Crossplane's `ToDNSLabel`, from which the names of revisions and of dependencies come. */
export const dnsLabelOf = (text: string): string =>
  text
    .slice(0, 63)
    .replace(/[./:]/g, '-')
    .replace(/[^a-z\d-]/g, '')
    .replace(/^-+|-+$/g, '');

export const revisionNameOf = (packageName: string, digest: string): string =>
  dnsLabelOf(`${packageName.slice(0, 50)}-${digest.replace(/^.*:/, '').slice(0, 12)}`);

/** Its objects are installed, or have failed to be. */
export const isSettled = (revision: Manifest | undefined): boolean =>
  ['True', 'False'].includes(conditionOf(revision, REVISION_HEALTHY)?.status ?? '');
