import { describeRef, dig, type KubeObject, keyOf, listSome, type Manifest } from '@leafward/model';
import { CROSSPLANE_VERSION } from '@leafward/model/api';
import type { Content } from '@leafward/xpkg/content';
import { isConstraint } from '@leafward/xpkg/dependency';
import { imageOf, stateOf } from '../../state/revision.ts';
import type { Graph } from '../../state/store.ts';
import { packageFor, type Resolution, resolve } from './dependencies.ts';
import { missingFrom } from './installed.ts';
import {
  conflictsIn,
  droppedAmong,
  droppedVersionsOf,
  type Found,
  type Installer,
  type Write,
  writeFor,
  writeForDropped,
  writeForReturn,
} from './objects.ts';
import { fits } from './versions.ts';

export type Observed = Installer &
  Readonly<{
    /** Otherwise it is the candidate of an upgrade, which is only checked. */
    isInCharge: boolean;
    /** False for a candidate that waits to be activated by hand. */
    mayAddDependencies: boolean;
    graph: Graph;
    /** What the package has installed so far. */
    objects: readonly KubeObject[];
    /** By source, for each missing dependency: its tags, or why they cannot be listed. */
    tags: ReadonlyMap<string, readonly string[] | string>;
    /** Absent if its package is not needed. */
    pulled?: Readonly<{ content: Content; found: readonly Found[] } | { error: string }>;
  }>;

export type Plan = Readonly<{
  /** Packages to make. */
  dependencies: readonly Manifest[];
  /** For a candidate they are only tried. */
  writes: readonly Write[];
  /** Set if the writes leave all its objects in place. */
  completes?: Readonly<{ keptVersions?: string[] }>;
  problems: readonly string[];
  waits: readonly string[];
  /** What to try again for, since no watch would announce a change. */
  retry?: string;
  counts: Resolution['counts'];
}>;

function versionProblem(
  revision: KubeObject,
  { crossplaneVersion: constraint }: Content,
): string | undefined {
  if (!constraint || dig(revision, 'spec', 'ignoreCrossplaneConstraints')) return undefined;
  if (fits(constraint, { tag: CROSSPLANE_VERSION })) return undefined;
  const problem = isConstraint(constraint)
    ? `it needs Crossplane "${constraint}", and Leafward stands for ${CROSSPLANE_VERSION}`
    : `its spec.crossplane.version "${constraint}" is no constraint`;
  return `${problem}. To install it all the same, set spec.ignoreCrossplaneConstraints`;
}

function planDependencies({ graph, pkg, revision, tags, mayAddDependencies }: Observed): Plan {
  const { missing, problems, waits, counts } = resolve(graph, pkg, revision);
  const additions = (mayAddDependencies ? missing : []).flatMap((dependency) => {
    const found = tags.get(dependency.package);
    if (typeof found === 'string')
      return `cannot list the versions of the dependency ${dependency.package}: ${found}`;
    return found ? packageFor(graph, dependency, found) : [];
  });
  const failures = additions.filter((addition) => typeof addition === 'string');
  const manifests = additions.filter((addition) => typeof addition !== 'string');
  return {
    // None is added while another is wrong, or they would stay behind for a package that never installs.
    dependencies:
      problems.length + failures.length > 0
        ? []
        : [...new Map(manifests.map((it) => [keyOf(it), it])).values()],
    writes: [],
    problems: [...problems, ...failures],
    waits: [...waits, ...missing.map((dependency) => `waiting for the dependency ${dependency.package}`)],
    retry: failures[0],
    counts,
  };
}

/** It has run before, so that a problem now is reported and stops nothing. */
export const wasInstalled = (revision: KubeObject): boolean =>
  !!(stateOf(revision).installed || stateOf(revision).isProven);

/** With no registry, a revision that has run goes on with the objects that are there. */
function planWithoutPackage(observed: Observed, error: string, plan: Plan): Plan {
  const { revision, objects, isInCharge } = observed;
  const retry = `cannot pull ${imageOf(revision)}: ${error}`;
  if (!isInCharge || !wasInstalled(revision)) return { ...plan, problems: [retry], retry };
  const missing = missingFrom(revision, objects).map(describeRef);
  const problems = missing.length > 0 ? [`cannot put back ${listSome(missing)}: ${retry}`] : [];
  const writes = objects.flatMap((object) => writeForReturn(observed, object));
  return { ...plan, writes, problems: [...plan.problems, ...problems], retry };
}

export function decide(observed: Observed): Plan {
  const { revision, objects, pulled, isInCharge } = observed;
  const plan = planDependencies(observed);
  if (!pulled)
    return { ...plan, completes: isInCharge ? { keptVersions: stateOf(revision).keptVersions } : undefined };
  if ('error' in pulled) return planWithoutPackage(observed, pulled.error, plan);

  const { content, found } = pulled;
  const hasRun = isInCharge && wasInstalled(revision);
  const tooOld = hasRun ? undefined : versionProblem(revision, content);
  if (tooOld) return { ...plan, dependencies: [], problems: [tooOld], retry: undefined };
  const conflicts = conflictsIn(observed, found);
  if (conflicts.length > 0) return { ...plan, dependencies: [], problems: conflicts, retry: conflicts[0] };
  if (!hasRun && plan.problems.length + plan.waits.length > 0) return plan;

  const keptVersions = found.flatMap((it) =>
    droppedVersionsOf(it).map((version) => `${version} of ${it.wanted.metadata.name}`),
  );
  const writes = [
    ...found.flatMap((it) => writeFor(observed, it)),
    ...(isInCharge ? droppedAmong(observed, objects, found) : []).flatMap((object) =>
      writeForDropped(observed, object),
    ),
  ];
  return { ...plan, writes, completes: { keptVersions: keptVersions.length > 0 ? keptVersions : undefined } };
}
