import { type Cell, counted, nameOf, paint, printable, table } from '@leafward/inspect/show/text';
import type { Spell } from '@leafward/inspect/spell';
import { groupKindOf, listSome } from '@leafward/model';
import { indexBy, type Plan, type Planned, type PlannedOutcome, type PlannedStep } from '@leafward/teardown';
import { showCauses } from './findings.ts';

/** In the order in which a reader should meet them. */
const COLOURS: Readonly<Record<PlannedOutcome, (text: string) => string>> = {
  destroyed: paint.red,
  archived: paint.yellow,
  retained: paint.green,
  released: paint.cyan,
  removed: paint.dim,
  blocked: paint.magenta,
};
const OUTCOMES = Object.keys(COLOURS) as PlannedOutcome[];

const outcomeCell = (outcome: PlannedOutcome): Cell => [outcome, COLOURS[outcome]];

function rowsOf(label: string, entries: readonly Planned[]): Cell[][] {
  const sorted = entries.toSorted((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome));
  // A namespace is full of Pods and the like, which nobody needs listed one by one.
  const groups = indexBy(sorted, ({ outcome, resource, note, object, uid }) =>
    outcome === 'removed' && !resource && !note ? groupKindOf(object) : uid,
  );
  const rows = [...groups.values()].flatMap((group): Cell[][] => {
    const [first] = group;
    if (first && group.length > 3)
      return [[outcomeCell(first.outcome), '', `${group.length} of kind ${first.object.kind}`]];
    return group.map(({ outcome, resource = '', object, after, note }) => {
      const remarks = [after.length > 0 && `after ${listSome(after)}`, note].filter(Boolean).join('; ');
      return [outcomeCell(outcome), [resource, paint.bold], nameOf(object), [remarks, paint.dim]];
    });
  });
  return rows.map((row, i) => [i === 0 ? label : '', ...row]);
}

const stepRow = ({ resource, object, note }: PlannedStep): Cell[] => [
  '',
  ['created', paint.green],
  [resource, paint.bold],
  nameOf(object),
  [note, paint.dim],
];

/** `2 destroyed, 3 removed`. */
export function tally(entries: readonly Planned[]): string {
  const byOutcome = indexBy(entries, ({ outcome }) => outcome);
  return OUTCOMES.filter((outcome) => byOutcome.has(outcome))
    .map((outcome) => COLOURS[outcome](`${byOutcome.get(outcome)?.length} ${outcome}`))
    .join(', ');
}

export function showPlan(plan: Plan, spell: Spell): string[] {
  const { object, engine, refused, waves, steps, blocked, causes, warnings } = plan;
  const deleting = `Deleting ${paint.bold(nameOf(object))}${engine === 'Crossplane' ? ' under Crossplane' : ''}`;
  if (refused) return [`${deleting} would be refused:`, '', ...showCauses(causes, spell)];
  const course =
    blocked.length === 0
      ? `takes ${counted(waves.length, 'wave')}`
      : `would stop ${waves.length > 0 ? `after ${counted(waves.length, 'wave')}` : 'at once'}`;
  const rows = [...waves, blocked].flatMap((entries, i) => [
    ...steps.filter(({ wave }) => wave === i).map(stepRow),
    ...rowsOf(i < waves.length ? String(i + 1) : '-', entries),
  ]);
  return [
    `${deleting} ${course}:`,
    '',
    ...table(rows).map((line) => `  ${line}`),
    ...(causes.length > 0 ? ['', 'It would wait for:', ...showCauses(causes, spell)] : []),
    ...(warnings.length > 0 ? [''] : []),
    ...warnings.map((warning) => `${paint.yellow('warning:')} ${printable(warning)}`),
    '',
    `${tally([...waves.flat(), ...blocked])}.`,
  ];
}
