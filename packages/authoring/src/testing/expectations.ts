import { conditionOf, isConditionTrue } from '@leafward/model';
import { didYouMean } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import { descendantsOf, type Resource } from '../render/settle.ts';
import { goesBefore } from './delete-order.ts';
import { differenceFrom } from './difference.ts';
import type { TestSpec } from './test-kind.ts';

/** An expectation that does not hold. `path` leads to it from the test's `spec`. */
export type Miss = Readonly<{ path: Path; cause: string; diff?: readonly string[] }>;

function compare(path: Path, expected: unknown, found: unknown): Miss[] {
  const difference = expected === undefined ? undefined : differenceFrom(expected, found);
  return difference ? [{ path: [...path, ...difference.path], cause: 'differs', diff: difference.diff }] : [];
}

const allOf = (root: Resource) => [root, ...descendantsOf(root)];

function notComposed(root: Resource, name: string): string {
  const held = allOf(root).flatMap(({ path, pass }) =>
    [...(pass?.composed.skipped ?? [])].flatMap(([it, { message }]) =>
      (path ? `${path}/${it}` : it) === name ? message : [],
    ),
  );
  if (held.length > 0) return `"${name}" is held back: ${held.join('; ')}`;
  const names = descendantsOf(root).map(({ path }) => path);
  const hint = didYouMean(name, names) || `; the resources are: ${names.slice(0, 30).join(', ') || 'none'}`;
  return `"${name}" is not composed${hint}`;
}

function missedResources(
  { expect }: TestSpec,
  root: Resource,
  byPath: ReadonlyMap<string, Resource>,
): Miss[] {
  return Object.entries(expect.resources ?? {}).flatMap(([name, expected]): Miss[] => {
    const [path, resource] = [['expect', 'resources', name], byPath.get(name)];
    if (!resource) return expected ? [{ path, cause: notComposed(root, name) }] : [];
    return expected
      ? compare(path, expected, resource.live)
      : [{ path, cause: `must not exist, but is composed as a ${resource.live.kind}` }];
  });
}

function missedOrder({ expect }: TestSpec, root: Resource, byPath: ReadonlyMap<string, Resource>): Miss[] {
  const steps = (expect.deleteOrder ?? []).map((step) => [step].flat());
  return steps.flatMap((names, index) =>
    names.flatMap((name): Miss[] => {
      const [path, later] = [['expect', 'deleteOrder', index], byPath.get(name)];
      if (!later) return [{ path, cause: notComposed(root, name) }];
      const unordered = (steps[index - 1] ?? [])
        .flatMap((it) => byPath.get(it) ?? [])
        .filter((it) => !goesBefore(root, it, later));
      return unordered.map((earlier) => ({
        path,
        cause: goesBefore(root, later, earlier)
          ? `"${name}" goes before "${earlier.path}", not after it`
          : `nothing makes "${name}" wait for "${earlier.path}"; declare it with leafward.dev/depends-on on "${earlier.path}"`,
      }));
    }),
  );
}

function missedReadiness({ expect }: TestSpec, { live }: Resource): Miss[] {
  if (expect.ready === undefined || expect.ready === isConditionTrue(live, 'Ready')) return [];
  const why = conditionOf(live, 'Ready')?.message ?? 'a function says so';
  return [
    {
      path: ['expect', 'ready'],
      cause: expect.ready ? `the composite is not ready: ${why}` : 'the composite is ready',
    },
  ];
}

/** A report for a name that does not exist is a typing error, unless the test expects that name to be absent. */
const strayReports = (spec: TestSpec, root: Resource, byPath: ReadonlyMap<string, Resource>): Miss[] =>
  (['statuses', 'observed', 'connectionDetails'] as const).flatMap((field) =>
    Object.keys(spec[field] ?? {})
      .filter((name) => name !== '*' && !byPath.has(name) && spec.expect.resources?.[name] === undefined)
      .map((name) => ({ path: [field, name], cause: notComposed(root, name) })),
  );

/** All but the failure and the snapshot. */
export function missedExpectations(spec: TestSpec, root: Resource): Miss[] {
  const byPath = new Map(descendantsOf(root).map((it) => [it.path, it]));
  const details = Object.entries(root.connectionDetails).map(([key, bytes]) => [
    key,
    Buffer.from(bytes).toString(),
  ]);
  return [
    ...(spec.expect.failure ? [] : strayReports(spec, root, byPath)),
    ...missedResources(spec, root, byPath),
    ...missedOrder(spec, root, byPath),
    ...compare(['expect', 'status'], spec.expect.status, root.live.status ?? {}),
    ...missedReadiness(spec, root),
    ...compare(['expect', 'connectionDetails'], spec.expect.connectionDetails, Object.fromEntries(details)),
  ];
}
