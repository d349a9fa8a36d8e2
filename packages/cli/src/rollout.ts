import { type ObjectName, type ObjectOptions, resolveRef, withCluster } from '@leafward/inspect/resolve';
import { lasted, nameOf, paint, printable, table } from '@leafward/inspect/show/text';
import { type Spell, spellFor } from '@leafward/inspect/spell';
import { UserError } from '@leafward/model';
import { rolloutRemedies } from '@leafward/teardown';
import { decidePause, decideResume, decideUndo, type Steering } from '@leafward/workflows/rollout/decide';
import { followRollout, readRevisions, readStaging } from '@leafward/workflows/rollout/read';
import { isSettled, type Staging, type Standing, standingOf } from '@leafward/workflows/rollout/standing';
import { steer } from '@leafward/workflows/rollout/steer';
import { asData, keepFrame, print, redraw } from './explain/show/screen.ts';
import type { ReportOptions } from './explain/why.ts';
import { runWorkflow } from './reporter.ts';

const EXIT_STOPPED = 3;
const BAR_WIDTH = 30;

const headline = ({ composition, summary }: Standing) => printable(`Composition ${composition}: ${summary}`);

function bar(standing: Standing): string[] {
  if (!('stage' in standing) || standing.stage === 0 || standing.phase === 'Undone') return [];
  const { phase, moved, total, stage, stages } = standing;
  const filled = Math.ceil((BAR_WIDTH * moved) / Math.max(total, 1));
  const colour = phase === 'Halted' ? paint.red : phase === 'Complete' ? paint.green : paint.yellow;
  const steps = stages.map((it, i) => (i + 1 === stage ? paint.bold(it) : paint.dim(it))).join(' → ');
  return [
    `  ${colour('█'.repeat(filled))}${paint.dim('░'.repeat(BAR_WIDTH - filled))} ${moved}/${total}  ${steps}`,
  ];
}

function advice(standing: Standing, spell: Spell): string[] {
  if (!('failures' in standing)) return [];
  const failures = standing.phase === 'Halted' ? standing.failures : [];
  const rows = failures.map(({ claim, composite, reason, message, hasLeft }) => [
    nameOf(claim ?? composite),
    [reason, paint.red] as const,
    hasLeft ? `${message} (it has since left the rollout)` : message,
  ]);
  const commands = rolloutRemedies(standing).flatMap((remedy) => [
    paint.dim(`# ${remedy.purpose}`),
    paint.cyan(printable(spell(remedy))),
  ]);
  return [table(rows), commands].flatMap((lines) =>
    lines.length > 0 ? ['', ...lines.map((it) => `  ${it}`)] : [],
  );
}

export const status = (
  name: ObjectName,
  options: ReportOptions & Readonly<{ watch: boolean; timeout?: number }>,
) =>
  withCluster(options, async (cluster) => {
    const { output, watch, timeout = Number.POSITIVE_INFINITY } = options;
    const ref = resolveRef(cluster, name);
    const deadline = Date.now() + timeout;
    const standings = watch ? followRollout(cluster, ref) : [standingOf(await readStaging(cluster, ref))];
    let last: Standing | undefined;
    for await (const standing of standings) {
      if (output === 'text' && process.stdout.isTTY) redraw([headline(standing), ...bar(standing)]);
      else if (output === 'text' && standing.summary !== last?.summary) print([headline(standing)]);
      last = standing;
      if (isSettled(standing) || Date.now() >= deadline) break;
    }
    if (!last) return;
    if (process.stdout.isTTY) keepFrame();
    const closing =
      output === 'text' ? advice(last, spellFor(cluster.catalog, options)) : asData(last, output);
    if (closing.length > 0) print(closing);
    if (watch && !isSettled(last)) throw new UserError('timed out before the rollout had ended');
    if (last.phase === 'Halted' || last.phase === 'Undone') process.exitCode = EXIT_STOPPED;
  });

export const history = (name: ObjectName, options: ReportOptions) =>
  withCluster(options, async (cluster) => {
    const revisions = await readRevisions(cluster, resolveRef(cluster, name));
    if (options.output !== 'text') return print(asData({ revisions }, options.output));
    const rows = revisions.map(({ number, name, createdAt, composites, rollouts: [rollout] }) => [
      String(number),
      name,
      createdAt ? lasted(createdAt) : '',
      String(composites ?? '?'),
      rollout?.phase ?? '-',
    ]);
    print(table([['REVISION', 'NAME', 'AGE', 'COMPOSITES', 'ROLLOUT'], ...rows]));
  });

const run = (name: ObjectName, options: ObjectOptions, decide: (staging: Staging) => Steering) =>
  runWorkflow(options, (cluster, reporter) => steer(cluster, reporter, resolveRef(cluster, name), decide));

export const pause = (name: ObjectName, options: ObjectOptions) => run(name, options, decidePause);

export const resume = (name: ObjectName, options: ObjectOptions & Readonly<{ skipFailed?: boolean }>) =>
  run(name, options, (staging) => decideResume(staging, !!options.skipFailed, Date.now()));

export const undo = (name: ObjectName, options: ObjectOptions & Readonly<{ toRevision?: number }>) =>
  run(name, options, (staging) => decideUndo(staging, options.toRevision, Date.now()));
