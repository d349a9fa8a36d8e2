import type { ClusterOptions } from '@leafward/core';
import { type Cluster, withCluster } from '@leafward/inspect/resolve';
import { printableLines } from '@leafward/model';
import type { Reporter } from '@leafward/workflows/reporter';
import { confirm } from './confirm.ts';

type Options = ClusterOptions & Readonly<{ yes?: boolean }>;

export const terminalReporter = ({ client }: Cluster, options: Options): Reporter => ({
  say: (line) => console.log(printableLines(line)),
  warn: (line) => console.error(`warning: ${printableLines(line)}`),
  confirm: (question) => confirm(question, client, options),
});

/** Connects, runs a workflow that speaks to the terminal, and disconnects. */
export const runWorkflow = <T>(
  options: Options,
  workflow: (cluster: Cluster, reporter: Reporter) => Promise<T>,
) => withCluster(options, (cluster) => workflow(cluster, terminalReporter(cluster, options)));
