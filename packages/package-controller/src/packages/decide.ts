// Which revisions a package has, and which of them is in charge.
import {
  applyMergePatch,
  controllerRefTo,
  describe,
  dig,
  digRecord,
  FINALIZER,
  filterEntries,
  finalizersOf,
  hasFinalizer,
  isDeleting,
  isHoldMark,
  type JsonObject,
  type KubeObject,
  type Manifest,
  mergePatchBetween,
  ownedLabel,
  ownersWith,
} from '@leafward/model';
import { type LockEntry, PACKAGE_LABEL, REVISION_FINALIZER, upgradeTimeoutOf } from '@leafward/model/api';
import type { Content } from '@leafward/xpkg/content';
import {
  ailmentOf,
  CHECKED,
  currentCondition,
  imageOf,
  inChargeOf,
  isActive,
  isHealthy,
  isManual,
  latestOf,
  numberOf,
  packageNameOf,
  type RevisionState,
  revisionNameOf,
  stateAnnotation,
  stateOf,
} from '../state/revision.ts';
import type { Installed } from '../state/store.ts';

export type Observed = Installed &
  Readonly<{
    /** What `spec.package` stands for, if the registry was asked. `content` comes with a digest that is new. */
    pulled?: Readonly<{ digest: string; content?: Content }>;
    /** The revision, of whichever package, that has the name which that digest would get. */
    namesake?: KubeObject;
    /** What Crossplane has recorded of the revisions that it made. */
    locked: readonly LockEntry[];
    now: number;
    /** An upgrade's time does not run while Leafward is down. */
    startedAt: number;
  }>;

export type Step =
  | Readonly<{ do: 'create'; manifest: Manifest }>
  | Readonly<{ do: 'patch'; object: KubeObject; patch: JsonObject }>
  | Readonly<{ do: 'delete'; object: KubeObject }>;

export type Plan = Readonly<{
  steps: readonly Step[];
  /** The revision that `spec.package` stands for. */
  wanted?: string;
  /** Why that revision cannot be made. */
  problem?: string;
  requeueAfterMs?: number;
}>;

/** The revision that needs no pull: that of the digest if one is known, or else the latest of the same image. */
export function wantedRevisionOf({ pkg, revisions }: Installed, digest?: string): KubeObject | undefined {
  if (!digest) return latestOf(revisions.filter((revision) => imageOf(revision) === imageOf(pkg)));
  const name = revisionNameOf(pkg.metadata.name, digest);
  return revisions.find((revision) => stateOf(revision).digest === digest || revision.metadata.name === name);
}

const PASSED_ON = [
  'packagePullPolicy',
  'packagePullSecrets',
  'ignoreCrossplaneConstraints',
  'skipDependencyResolution',
  'commonLabels',
  'commonAnnotations',
  'runtimeConfigRef',
];

function specFor({ type, pkg }: Installed): JsonObject {
  const { name } = pkg.metadata;
  return {
    ...filterEntries(digRecord(pkg, 'spec'), (field) => PASSED_ON.includes(field)),
    image: imageOf(pkg),
    ...(type.hasRuntime && { tlsServerSecretName: `${name}-tls-server` }),
    ...(type.name === 'Provider' && { tlsClientSecretName: `${name}-tls-client` }),
  };
}

const nextNumber = (revisions: readonly KubeObject[]) => Math.max(0, ...revisions.map(numberOf)) + 1;

function newRevision(observed: Observed, digest: string, content: Content): Manifest {
  const { type, pkg, revisions, now } = observed;
  const isFirst = !inChargeOf(revisions) && !isManual(pkg);
  const activatedAt = isFirst ? new Date(now).toISOString() : undefined;
  const state = {
    digest,
    dependencies: [...content.dependencies],
    capabilities: content.capabilities,
    activatedAt,
  };
  const fromMeta = (entries: Content['labels']) => filterEntries(entries, (key) => !isHoldMark(key));
  return {
    apiVersion: type.revision.apiVersion,
    kind: type.revision.kind,
    metadata: {
      name: revisionNameOf(pkg.metadata.name, digest),
      labels: { ...fromMeta(content.labels), [PACKAGE_LABEL.package]: pkg.metadata.name, ...ownedLabel(pkg) },
      annotations: { ...fromMeta(content.annotations), ...stateAnnotation(state) },
      ownerReferences: [controllerRefTo(pkg)],
      finalizers: [REVISION_FINALIZER],
    },
    spec: {
      ...specFor(observed),
      revision: nextNumber(revisions),
      desiredState: isFirst ? 'Active' : 'Inactive',
    },
  };
}

/** Who is in charge after this reconcile, and what changes in the state of each revision. */
type Turn = Readonly<{
  inCharge?: KubeObject;
  states: ReadonlyMap<KubeObject, RevisionState>;
  requeueAfterMs?: number;
}>;

/** The upgrade to it has failed, and neither an edit of the package nor its activation by hand asks for another try. */
export const isGivenUp = (revision: KubeObject, pkg: KubeObject): boolean =>
  !isActive(revision) && stateOf(revision).failure?.generation === pkg.metadata.generation;

function decideTurn(
  { pkg, revisions, now, startedAt }: Observed,
  wanted: KubeObject | undefined,
  isUpToDate: boolean,
): Turn {
  const running = inChargeOf(revisions);
  const fallbackOf = (revision: KubeObject | undefined) =>
    revision &&
    revisions.find((other) => other.metadata.name === stateOf(revision).fallback && !isDeleting(other));
  const states = new Map<KubeObject, RevisionState>();
  const activate = (revision: KubeObject, state: RevisionState = {}): Turn => {
    const activatedAt = new Date(now).toISOString();
    states.set(revision, { activatedAt, failure: undefined, fallback: undefined, ...state });
    return { inCharge: revision, states };
  };

  if (wanted && wanted !== running && !isGivenUp(wanted, pkg) && (isActive(wanted) || !isManual(pkg))) {
    if (!running) return activate(wanted);
    if (wanted === fallbackOf(running)) return activate(wanted, { isProven: true });
    if (isUpToDate && currentCondition(wanted, CHECKED)?.status === 'True') {
      const fallback =
        fallbackOf(running) ?? (isHealthy(running) || stateOf(running).isProven ? running : undefined);
      return activate(wanted, { fallback: fallback?.metadata.name });
    }
  }
  if (!running) {
    // A fallback that was cut short after its first write.
    const fallback = wanted && isGivenUp(wanted, pkg) && fallbackOf(wanted);
    return fallback ? activate(fallback, { isProven: true }) : { states };
  }

  const { activatedAt } = stateOf(running);
  if (!activatedAt) return activate(running);
  const fallback = fallbackOf(running);
  if (!fallback) return { inCharge: running, states };
  const ailment = ailmentOf(running);
  if (!ailment) return { inCharge: running, states: states.set(running, { fallback: undefined }) };
  const timeoutMs = upgradeTimeoutOf(pkg);
  const msLeft = Math.max(Date.parse(activatedAt), startedAt) + timeoutMs - now;
  if (msLeft > 0) return { inCharge: running, states, requeueAfterMs: msLeft };
  const message = `it did not become healthy within ${timeoutMs / 1000} s: ${ailment.message}`;
  states.set(running, { failure: { message, generation: pkg.metadata.generation ?? 0 } });
  return activate(fallback, { isProven: true });
}

/** The spec that the package gives its wanted revision. It has the highest number, also after a rollback. */
function wantedSpec(observed: Observed, wanted: KubeObject): JsonObject {
  const { revisions } = observed;
  const revision = latestOf(revisions) === wanted ? numberOf(wanted) : nextNumber(revisions);
  const own = filterEntries(digRecord(wanted, 'spec'), (field) => !PASSED_ON.includes(field));
  return { ...own, ...specFor(observed), revision };
}

function patchFor(observed: Observed, revision: KubeObject, wanted: KubeObject | undefined, turn: Turn) {
  const { pkg, locked } = observed;
  const isInCharge = revision === turn.inCharge;
  const state = { ...stateOf(revision), ...turn.states.get(revision) };
  state.dependencies ??= locked.find(({ name }) => name === revision.metadata.name)?.dependencies;
  if (!isInCharge)
    Object.assign(state, { activatedAt: undefined, isProven: undefined, installed: undefined });
  // One that was activated by hand stays so while it is checked.
  const isAskedFor = revision === wanted && isActive(revision) && !turn.states.get(revision)?.failure;
  const spec = revision === wanted ? wantedSpec(observed, revision) : digRecord(revision, 'spec');
  const next = applyMergePatch(
    {
      metadata: revision.metadata,
      spec: { ...spec, desiredState: isInCharge || isAskedFor ? 'Active' : 'Inactive' },
    },
    {
      metadata: {
        labels: ownedLabel(pkg),
        annotations: stateAnnotation(state),
        // A package that is being deleted may have let go of it, by an orphan delete.
        ownerReferences: isDeleting(pkg) ? undefined : ownersWith(revision, pkg),
        finalizers: isDeleting(revision)
          ? undefined
          : [...new Set([...finalizersOf(revision), REVISION_FINALIZER])],
      },
    },
  );
  return mergePatchBetween({ metadata: revision.metadata, spec: revision.spec }, next);
}

/** The oldest beyond the limit, but for those that an upgrade may yet need. */
function expiredAmong({ pkg, revisions }: Observed, needed: readonly (string | undefined)[]): KubeObject[] {
  const limit = Number(dig(pkg, 'spec', 'revisionHistoryLimit') ?? 1);
  const present = revisions.filter((revision) => !isDeleting(revision));
  if (limit <= 0) return [];
  return present
    .filter((revision) => !isActive(revision) && !needed.includes(revision.metadata.name))
    .sort((a, b) => numberOf(a) - numberOf(b))
    .slice(0, Math.max(0, present.length - limit - 1));
}

/** A revision's name has room for only the start of its package's. */
const collisionWith = (namesake: KubeObject, { kind }: KubeObject) =>
  `its revision would be ${describe(namesake)}, which belongs to ${kind} ${packageNameOf(namesake)}. Give one of the two a name that differs in its first 50 characters`;

export function decide(observed: Observed): Plan {
  const { pkg, revisions, pulled, namesake } = observed;
  const steps: Step[] = [];
  const wanted = wantedRevisionOf(observed, pulled?.digest);
  if (!hasFinalizer(pkg, FINALIZER.package) && !isDeleting(pkg) && (revisions.length > 0 || pulled)) {
    const finalizers = [...finalizersOf(pkg), FINALIZER.package];
    steps.push({ do: 'patch', object: pkg, patch: { metadata: { finalizers } } });
  }
  if (!wanted && pulled?.content && !namesake) {
    const manifest = newRevision(observed, pulled.digest, pulled.content);
    return { steps: [...steps, { do: 'create', manifest }], wanted: manifest.metadata.name };
  }

  const isUpToDate =
    !!wanted && !mergePatchBetween(digRecord(wanted, 'spec') ?? {}, wantedSpec(observed, wanted));
  const turn = decideTurn(observed, wanted, isUpToDate);
  // The write that records the decision comes first, so that the next reconcile can finish what a crash cuts short.
  const order = [...new Set([...turn.states.keys(), ...revisions])];
  for (const object of order) {
    const patch = patchFor(observed, object, wanted, turn);
    if (patch) steps.push({ do: 'patch', object, patch });
  }
  if (steps.length === 0 && turn.inCharge) {
    const needed = [wanted?.metadata.name, stateOf(turn.inCharge).fallback];
    for (const object of expiredAmong(observed, needed)) steps.push({ do: 'delete', object });
  }
  const problem = !wanted && namesake ? collisionWith(namesake, pkg) : undefined;
  return { steps, problem, wanted: wanted?.metadata.name, requeueAfterMs: turn.requeueAfterMs };
}

/** For a Function that has been told to use Leafward's own code. */
export const deactivateAll = ({ revisions }: Installed): Step[] =>
  revisions.filter(isActive).map((object) => {
    const annotations = stateAnnotation({ ...stateOf(object), activatedAt: undefined });
    return { do: 'patch', object, patch: { metadata: { annotations }, spec: { desiredState: 'Inactive' } } };
  });
