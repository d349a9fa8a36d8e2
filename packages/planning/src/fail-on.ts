import { type ChangePlan, changesIn, OUTCOMES, type Outcome } from './document.ts';

const OUTCOMES_OF = {
  change: OUTCOMES,
  destroy: ['destroyed', 'archived'],
  refuse: ['refused'],
  withhold: ['withheld'],
} as const satisfies Record<string, readonly Outcome[]>;

export type FailOn = keyof typeof OUTCOMES_OF;

/** Why the plan fails a check, if it does. An incomplete plan passes none, since it cannot rule anything out. */
export function failureOf(plan: ChangePlan, checks: readonly FailOn[]): string | undefined {
  const { summary, incomplete } = plan;
  const putOff = changesIn(plan).filter(({ hasGrace }) => hasGrace).length;
  for (const check of checks) {
    const found = OUTCOMES_OF[check].flatMap((it) => (summary[it] ? `${summary[it]} ${it}` : []));
    if (check === 'destroy' && putOff > 0) found.push(`${putOff} torn down after a grace`);
    if (found.length > 0) return `--fail-on ${check}: ${found.join(', ')}`;
  }
  return checks.length > 0 && incomplete.length > 0 ? '--fail-on: the plan is incomplete' : undefined;
}
