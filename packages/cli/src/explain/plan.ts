import { readSubjectOrRemains } from '@leafward/inspect/read/subject';
import type { ObjectName } from '@leafward/inspect/resolve';
import { type Cluster, refuseNamesakeTwin, resolveRef, withCluster } from '@leafward/inspect/resolve';
import { printable } from '@leafward/inspect/show/text';
import { spelledOut, spellFor } from '@leafward/inspect/spell';
import { type KubeObject, UserError } from '@leafward/model';
import { documentOf } from '@leafward/planning/document';
import type { FailOn } from '@leafward/planning/fail-on';
import { findingsOfDeletes } from '@leafward/planning/from-delete';
import { type Plan, planDelete } from '@leafward/teardown';
import { checkPlan, type PlanFormat, printChangePlan } from './change-plan.ts';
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
  await refuseNamesakeTwin(cluster, name, namespace);
  const { object, snapshot, note } = await readSubjectOrRemains(cluster, name, namespace, () => true);
  // A delete that is sent twice must not end a grace.
  if (note)
    throw new UserError(
      `${note} To delete that, write ${cluster.catalog.typeOf(object)}/${object.metadata.name}`,
    );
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

type Options = Omit<PlanOptions, 'output'> &
  Readonly<{ output: PlanFormat; filename?: readonly string[]; failOn?: readonly FailOn[] }>;

/** Of one object, or else of those in the files. */
export async function plan(name: ObjectName | undefined, options: Options): Promise<void> {
  const { output, filename = [], namespace, cascade, failOn } = options;
  const manifests = name ? [] : (await import('@leafward/authoring/files/manifests')).readAll(filename);
  await withCluster(options, async (cluster) => {
    const { endpoint } = cluster.client.transport;
    if (name && output !== 'markdown') {
      const [plan] = await printPlan(cluster, name, { ...options, output });
      return checkPlan(documentOf(endpoint, findingsOfDeletes([plan])), failOn);
    }
    const { planDeletes, refsOf } = await import('@leafward/planning/deletes');
    const refs = name ? [resolveRef(cluster, name, namespace)] : refsOf(cluster, manifests, namespace);
    const document = documentOf(endpoint, await planDeletes(cluster, refs, cascade === 'foreground'));
    printChangePlan(document, output);
    checkPlan(document, failOn);
  });
}
