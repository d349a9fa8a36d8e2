import { InvalidArgumentError, Option } from '@commander-js/extra-typings';
import type { FailOn } from '@leafward/planning/fail-on';

const CHECKS: readonly FailOn[] = ['change', 'destroy', 'refuse', 'withhold'];

function collectChecks(text: string, earlier: readonly FailOn[] = []): FailOn[] {
  const checks = text.split(',').map((word) => {
    const check = CHECKS.find((it) => it === word);
    if (!check) throw new InvalidArgumentError(`Allowed choices are ${CHECKS.join(', ')}.`);
    return check;
  });
  return [...earlier, ...checks];
}

export const failOnOption = () =>
  new Option(
    '--fail-on <checks>',
    `exit with 3 on these, and on an incomplete plan: ${CHECKS.join(', ')} (comma-separated)`,
  ).argParser(collectChecks);

export const collectPaths = (path: string, earlier: readonly string[] = []): string[] => [...earlier, path];
