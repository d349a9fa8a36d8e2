import { paint } from '@leafward/inspect/show/text';
import { printableLines } from '@leafward/model';
import type { ChangePlan } from '@leafward/planning/document';
import { type FailOn, failureOf } from '@leafward/planning/fail-on';
import { toMarkdown } from '@leafward/planning/show/markdown';
import { toText } from '@leafward/planning/show/text';
import { asData, print } from './show/screen.ts';

const EXIT_CHECK_FAILED = 3;

export type PlanFormat = 'text' | 'json' | 'yaml' | 'markdown';

export function printChangePlan(plan: ChangePlan, output: PlanFormat): void {
  if (output === 'text') print(toText(plan, paint));
  else print(output === 'markdown' ? [toMarkdown(plan)] : asData(plan, output));
}

/** Sets the exit code that `--fail-on` asks for. */
export function checkPlan(plan: ChangePlan, checks: readonly FailOn[] = []): void {
  const failure = failureOf(plan, checks);
  if (!failure) return;
  console.error(`leafward: ${printableLines(failure)}`);
  process.exitCode = EXIT_CHECK_FAILED;
}
