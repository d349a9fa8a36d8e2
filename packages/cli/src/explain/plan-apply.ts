import type { ClusterOptions } from '@leafward/core';
import { withCluster } from '@leafward/inspect/resolve';
import type { FailOn } from '@leafward/planning/fail-on';
import { type ApplyOptions, planApply } from '@leafward/planning/plan-apply';
import { progressBar } from '@leafward/planning/show/progress';
import { checkPlan, type PlanFormat, printChangePlan } from './change-plan.ts';

type Options = ApplyOptions & ClusterOptions & Readonly<{ output: PlanFormat; failOn?: readonly FailOn[] }>;

export async function planApplyCommand(options: Options): Promise<void> {
  const bar = progressBar(process.stderr);
  const plan = await withCluster(options, (cluster) =>
    planApply(cluster, { ...options, onProgress: bar.show }),
  ).finally(bar.clear);
  printChangePlan(plan, options.output);
  checkPlan(plan, options.failOn);
}
