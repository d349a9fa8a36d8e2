import { dig, isRecord, sameJson } from '@leafward/model';
import type { Path } from '@leafward/model/yaml';
import { structuredPatch } from 'diff';
import { toKubectlYaml } from '../render/kubectl-yaml.ts';

const CONTEXT_LINES = 3;
/** Beyond this many changed lines, finding the shortest difference takes long and helps nobody. */
const MAX_EDITS = 2_000;

/** The part of what was found that an expectation speaks of. A field that it wants absent is null if it is. */
function partOf(found: unknown, expected: unknown): unknown {
  if (Array.isArray(expected) && Array.isArray(found))
    return found.map((item, index) => (index < expected.length ? partOf(item, expected[index]) : item));
  if (!isRecord(expected) || !isRecord(found)) return found ?? (expected === null ? null : found);
  return Object.fromEntries(
    Object.entries(expected).map(([field, item]) => [field, partOf(dig(found, field), item)]),
  );
}

function firstDifference(expected: unknown, found: unknown): Path {
  const inside = (value: unknown, step: string | number) =>
    Array.isArray(value) ? value[Number(step)] : dig(value, String(step));
  const steps = Array.isArray(expected)
    ? [...expected.keys()]
    : isRecord(expected)
      ? Object.keys(expected)
      : [];
  const step = steps.find((it) => !sameJson(inside(expected, it), inside(found, it)));
  return step === undefined ? [] : [step, ...firstDifference(inside(expected, step), inside(found, step))];
}

/** Lines that begin with `-` were expected, and those with `+` were found. */
export function diffLines(expected: string, found: string): string[] {
  const patch = structuredPatch('', '', expected, found, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MAX_EDITS,
  });
  if (!patch) return [`more than ${MAX_EDITS} lines differ`];
  return patch.hunks.flatMap(({ lines }, index) => [
    ...(index > 0 ? ['  ...'] : []),
    ...lines.map((line) => `${line[0]} ${line.slice(1)}`),
  ]);
}

/**
 * How what was found differs from an expected subset, if it does. Objects may have more fields. Lists must have the
 * same items in the same order, each again a subset.
 */
export function differenceFrom(
  expected: unknown,
  found: unknown,
): { path: Path; diff: string[] } | undefined {
  const part = partOf(found, expected);
  if (sameJson(expected, part)) return undefined;
  return {
    path: firstDifference(expected, part),
    diff: diffLines(toKubectlYaml(expected), toKubectlYaml(part)),
  };
}
