// Each package resolves its own dependencies, so one that is broken concerns only those that need it.
import {
  conditionOf,
  describe,
  dig,
  isDeleting,
  type KubeObject,
  type Manifest,
  once,
} from '@leafward/model';
import { imageSettingsOf, type LockDependency } from '@leafward/model/api';
import { indexBy } from '@leafward/teardown';
import { malformed, typeOf } from '@leafward/xpkg/dependency';
import { isDigest, parseRepository, sourceOf } from '@leafward/xpkg/reference';
import { dnsLabelOf, imageOf, inChargeOf, REVISION_HEALTHY, stateOf } from '../../state/revision.ts';
import type { Graph, Installed } from '../../state/store.ts';
import { fits, highestFitting, type Version } from './versions.ts';

export const dependenciesOf = (revision: Manifest | undefined): readonly LockDependency[] =>
  (revision && !dig(revision, 'spec', 'skipDependencyResolution') && stateOf(revision).dependencies) || [];

/** A family of providers has a hundred packages, and each asks these questions whenever another changes. */
function perGraph<Value>(make: (graph: Graph) => Value): (graph: Graph) => Value {
  const values = new WeakMap<Graph, Value>();
  return (graph) => once(values, graph, () => make(graph));
}

const originsIn = perGraph(() => new Map<string, string>());

/** Where it is pulled from, so that a package and its mirror are one. */
const originOf = (graph: Graph, name: string): string =>
  once(originsIn(graph), name, () => {
    const { image } = imageSettingsOf(graph.imageConfigs, name);
    const repository = parseRepository(image);
    return repository ? sourceOf(repository) : image;
  });

export function versionOf(object: Manifest): Version {
  const [, tag, digest] = /(?::([\w.-]+))?(?:@(.+))?$/.exec(imageOf(object).split('/').at(-1) ?? '') ?? [];
  return { tag, digest: digest ?? stateOf(object).digest };
}

/** A built-in Function has no revision. */
const currentOf = ({ pkg, revisions }: Installed) => inChargeOf(revisions) ?? pkg;

const byOrigin = perGraph((graph) =>
  indexBy(graph.packages, (other) => [
    ...new Set([currentOf(other), other.pkg].map((it) => originOf(graph, imageOf(it)))),
  ]),
);

/** The installed package that stands for a dependency, whatever its name. One that fits is preferred. */
function providerOf(graph: Graph, dependency: LockDependency): Installed | undefined {
  const same = (byOrigin(graph).get(originOf(graph, dependency.package)) ?? []).filter(
    ({ type }) => type === typeOf(dependency),
  );
  if (same.length < 2) return same[0];
  return same.find((other) => fits(dependency.constraints, versionOf(currentOf(other)))) ?? same[0];
}

const isInstalled = (installed: Installed) => {
  const revision = inChargeOf(installed.revisions);
  return conditionOf(revision ?? installed.pkg, revision ? REVISION_HEALTHY : 'Installed')?.status === 'True';
};

const byDependency = perGraph((graph) =>
  indexBy(graph.packages.filter(isInstalled), ({ revisions }) => [
    ...new Set(
      dependenciesOf(inChargeOf(revisions)).flatMap(
        (dependency) => providerOf(graph, dependency)?.pkg.metadata.uid ?? [],
      ),
    ),
  ]),
);

/** The installed packages that cannot do without this one. */
export const dependentsOf = (graph: Graph, { metadata: { uid } }: KubeObject): Installed[] =>
  (byDependency(graph).get(uid) ?? []).filter((other) => other.pkg.metadata.uid !== uid);

export type Resolution = Readonly<{
  /** Direct dependencies that no package stands for. */
  missing: readonly LockDependency[];
  /** What stays wrong until someone changes something. */
  problems: readonly string[];
  waits: readonly string[];
  counts: Readonly<{ foundDependencies: number; installedDependencies: number; invalidDependencies: number }>;
}>;

/** All that a revision depends on, directly or not, and the way back to its own package if there is one. */
function walk(graph: Graph, pkg: KubeObject, revision: Manifest) {
  const found = new Map<string, Installed | undefined>();
  let cycle: string[] | undefined;
  const visit = (dependencies: readonly LockDependency[], path: readonly string[]) => {
    for (const dependency of dependencies) {
      const origin = originOf(graph, dependency.package);
      const provider = providerOf(graph, dependency);
      if (provider?.pkg.metadata.uid === pkg.metadata.uid) cycle ??= [...path, pkg.metadata.name];
      else if (!found.has(origin)) {
        found.set(origin, provider);
        if (provider)
          visit(dependenciesOf(inChargeOf(provider.revisions)), [...path, provider.pkg.metadata.name]);
      }
    }
  };
  visit(dependenciesOf(revision), [pkg.metadata.name]);
  return { found: [...found.values()], cycle };
}

export function resolve(graph: Graph, pkg: KubeObject, revision: Manifest): Resolution {
  const { found, cycle } = walk(graph, pkg, revision);
  const [missing, problems, waits]: [LockDependency[], string[], string[]] = [[], [], []];
  for (const dependency of dependenciesOf(revision)) {
    const provider = providerOf(graph, dependency);
    const { constraints } = dependency;
    const problem = malformed(dependency);
    if (problem) problems.push(problem);
    else if (!provider) missing.push(dependency);
    else if (isDeleting(provider.pkg) && !isDeleting(pkg))
      problems.push(`the dependency ${describe(provider.pkg)} is being deleted`);
    else if (!isInstalled(provider)) {
      const health = conditionOf(provider.pkg, 'Healthy');
      // Packages in a cycle would quote each other without end.
      if (health?.status === 'False' && !cycle)
        problems.push(`the dependency ${describe(provider.pkg)} is not installed: ${health.message}`);
      else waits.push(`waiting for the dependency ${describe(provider.pkg)}`);
    } else if (!fits(constraints, versionOf(currentOf(provider)))) {
      const image = imageOf(currentOf(provider));
      problems.push(
        `the dependency ${describe(provider.pkg)} is ${image}, which does not meet the constraint "${constraints}". Change its spec.package`,
      );
    }
  }
  const counts = {
    foundDependencies: found.length,
    installedDependencies: found.filter((provider) => provider && isInstalled(provider)).length,
    invalidDependencies: problems.length,
  };
  if (cycle)
    return { missing: [], problems: [`its dependencies form a cycle: ${cycle.join(' -> ')}`], waits, counts };
  return { missing, problems, waits, counts };
}

/** The package to make for a missing dependency, or why there is none. Its version suits the others too, if one can. */
export function packageFor(
  graph: Graph,
  dependency: LockDependency,
  tags: readonly string[],
): Manifest | string {
  const { package: source, constraints } = dependency;
  const [type, repository] = [typeOf(dependency), parseRepository(source)];
  if (!type || !repository) return malformed(dependency) ?? '';
  const name = dnsLabelOf(repository.repository);
  const namesake = graph.packages.find((other) => other.type === type && other.pkg.metadata.name === name);
  if (namesake)
    return `the dependency ${source} would be ${describe(namesake.pkg)}, which is ${imageOf(namesake.pkg)}. Install it under another name, or map one to the other with an ImageConfig`;

  const others = graph.packages
    .flatMap(({ revisions }) => dependenciesOf(inChargeOf(revisions)))
    .filter((other) => originOf(graph, other.package) === originOf(graph, source))
    .map((other) => other.constraints);
  const tag = highestFitting(tags, [constraints, ...others]) ?? highestFitting(tags, [constraints]);
  const version = isDigest(constraints) ? `@${constraints}` : tag && `:${tag}`;
  if (!version) return `no version of the dependency ${source} meets the constraint "${constraints}"`;
  const { apiVersion, kind } = type.package;
  return { apiVersion, kind, metadata: { name }, spec: { package: sourceOf(repository) + version } };
}
