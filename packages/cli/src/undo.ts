import { type ObjectName, type ObjectOptions, resolveRef, withObject } from '@leafward/inspect/resolve';
import { printableLines, UserError } from '@leafward/model';
import type { UndoOutcome } from '@leafward/workflows/undo/outcomes';
import { release } from '@leafward/workflows/undo/release';
import { type RestoreOptions, restore } from '@leafward/workflows/undo/restore';
import { retry } from '@leafward/workflows/undo/retry';
import { skip } from '@leafward/workflows/undo/steps';
import { runWorkflow, terminalReporter } from './reporter.ts';

type Options = ObjectOptions & Readonly<{ yes?: boolean }>;

/** Prints the successes, and then fails with the rest. */
function print(outcomes: readonly UndoOutcome[]): void {
  for (const { succeeded, message } of outcomes) if (succeeded) console.log(printableLines(message));
  const failures = outcomes.filter(({ succeeded }) => !succeeded);
  if (failures.length > 0) throw new UserError(failures.map(({ message }) => message).join('\n'));
}

export const runRetry = (name: ObjectName, options: Options & Readonly<{ timeout: number }>) =>
  runWorkflow(options, (cluster) =>
    retry(cluster, resolveRef(cluster, name, options.namespace), options.timeout),
  ).then(print);

export const runSkip = (name: ObjectName, options: Options) =>
  runWorkflow(options, (cluster, reporter) =>
    skip(cluster, resolveRef(cluster, name, options.namespace), reporter),
  ).then(print);

export const runRelease = (name: ObjectName, options: Options) =>
  withObject(name, options, (object, cluster) =>
    release(cluster.client, object, terminalReporter(cluster, options)),
  ).then(print);

export const runRestore = (name: ObjectName, options: Options & RestoreOptions) =>
  runWorkflow(options, (cluster, reporter) =>
    restore(cluster, resolveRef(cluster, name, options.namespace), options, reporter),
  ).then(print);
