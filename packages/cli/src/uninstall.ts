import { type ClusterOptions, describeEndpoint } from '@leafward/core';
import { type Removals, type UninstallOptions, uninstall } from '@leafward/workflows/uninstall/uninstall';
import { runWorkflow } from './reporter.ts';

const LAST_WORDS = {
  nothingLeft: 'Nothing is left to remove.',
  dryRun: 'This was a dry run, and nothing was changed.',
  uninstalled: 'Leafward is uninstalled. Its CRDs and roles stay, and so does every object of yours.',
};

const describeRemovals = (where: string, { policies, anchors, markedObjects }: Removals) =>
  `In ${where}, this removes:
  admission policies and bindings    ${policies}
  claim anchors                      ${anchors}
  objects' holds and finalizers      ${markedObjects}
Deletes are then neither ordered nor refused, and leave external things of Leafward's providers in place.`;

export const runUninstall = (
  options: ClusterOptions & UninstallOptions & Readonly<{ yes?: boolean }>,
): Promise<void> =>
  runWorkflow(options, async (cluster, reporter) => {
    const where = describeEndpoint(cluster.client.transport.endpoint);
    const planned = (removals: Removals) => reporter.say(describeRemovals(where, removals));
    reporter.say(LAST_WORDS[await uninstall(cluster, options, { ...reporter, planned })]);
  });
