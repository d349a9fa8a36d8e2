import { type ChangePlan, OUTCOMES, type Outcome } from './document.ts';

const OUTCOMES_OF = {
  change: OUTCOMES,
  destroy: ['destroyed', 'archived'],
  refuse: ['refused'],
  withhold: ['withheld'],
} as const satisfies Record<string, readonly Outcome[]>;

export type FailOn = keyof typeof OUTCOMES_OF;

/** Why the plan fails a check, if it does. An incomplete plan passes none, since it cannot rule anything out. */
export function failureOf(
  { summary, incomplete }: Pick<ChangePlan, 'summary' | 'incomplete'>,
  checks: readonly FailOn[],
): string | undefined {
  for (const check of checks) {
    const found = OUTCOMES_OF[check].flatMap((it) => (summary[it] ? `${summary[it]} ${it}` : []));
    if (found.length > 0) return `--fail-on ${check}: ${found.join(', ')}`;
  }
  return checks.length > 0 && incomplete.length > 0 ? '--fail-on: the plan is incomplete' : undefined;
}
