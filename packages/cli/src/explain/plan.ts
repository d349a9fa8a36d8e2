import { readSubject } from '@leafward/inspect/read/subject';
import type { ObjectName } from '@leafward/inspect/resolve';
import { type Cluster, resolveRef, withCluster } from '@leafward/inspect/resolve';
import { printable } from '@leafward/inspect/show/text';
import { spelledOut, spellFor } from '@leafward/inspect/spell';
import type { KubeObject } from '@leafward/model';
import { type Plan, planDelete } from '@leafward/teardown';
import { showPlan } from './show/plan.ts';
import { asData, print } from './show/screen.ts';
import type { ReportOptions } from './why.ts';

export type PlanOptions = ReportOptions & Readonly<{ cascade: 'background' | 'foreground' }>;

/** Sends no delete, not even as a dry run: Crossplane's webhook would record that, and could replay it. */
export async function printPlan(
  cluster: Cluster,
  name: ObjectName,
  options: PlanOptions,
): Promise<[Plan, KubeObject]> {
  const { output, cascade, namespace } = options;
  const { object, snapshot } = await readSubject(cluster, resolveRef(cluster, name, namespace), () => true);
  const plan = planDelete(snapshot, object, cascade === 'foreground');
  const spell = spellFor(cluster.catalog, options);
  const causes = plan.causes.map((cause) => spelledOut(cause, spell));
  const { context, server } = cluster.client.transport.endpoint;
  print(
    output === 'text'
      ? [...showPlan(plan, spell), printable(`Context: ${context} (${server})`)]
      : asData({ context, server, ...plan, causes }, output),
  );
  return [plan, object];
}

export async function plan(name: ObjectName, options: PlanOptions): Promise<void> {
  await withCluster(options, (cluster) => printPlan(cluster, name, options));
}
