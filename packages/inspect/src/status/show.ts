import { indexBy } from '@leafward/teardown';
import { type Cell, counted, lasted, nameOf, paint, printable, table } from '../show/text.ts';
import type { Command } from '../spell.ts';
import {
  FLEET_STATES,
  type Member,
  type Occurrence,
  type RootCause,
  type StatusDocument,
} from './document.ts';

const MAX_CAUSES = 25;
const MAX_MEMBERS = 5;
/** A provider's error can run to pages. */
const MAX_MESSAGE = 400;

const clipped = (text: string) => (text.length > MAX_MESSAGE ? `${text.slice(0, MAX_MESSAGE)}…` : text);

const commandLines = (commands: readonly Command[]) =>
  commands.flatMap(({ purpose, command }) => [
    paint.dim(`# ${printable(purpose)}`),
    paint.cyan(printable(command)),
  ]);

/** `2 claims`, or `2 claims, 1 composite`. */
function tally(members: readonly Member[]): string {
  const countOf = (role: Member['role']) => members.filter((member) => member.role === role).length;
  return (['claim', 'composite', 'resource'] as const)
    .flatMap((role) => (countOf(role) > 0 ? counted(countOf(role), role) : []))
    .join(', ');
}

const partOf = ({ resource, object }: Occurrence) =>
  resource ? `${resource} (${object.kind})` : nameOf(object);

function rowOf(
  { object, claim }: Member,
  own: readonly Occurrence[],
  cause: RootCause,
  showsAll: boolean,
): Cell[] {
  const named = [object, cause.subject].map(nameOf);
  const parts = new Set(own.filter((it) => !named.includes(nameOf(it.object))).map(partOf));
  // What the cause's message leaves out matters most where it is a deadline.
  const wording =
    (showsAll || cause.state === 'Grace') && own.find(({ message }) => message !== cause.message);
  return [
    claim ? `${nameOf(object)} (of ${nameOf(claim)})` : nameOf(object),
    [[...parts].join(', '), paint.dim],
    [wording ? clipped(wording.message) : '', paint.dim],
  ];
}

function linesOf(cause: RootCause, byKey: ReadonlyMap<string, Member>, showsAll: boolean): string[] {
  const { state, subject, message, since, occurrences } = cause;
  const members = cause.members.flatMap((key) => byKey.get(key) ?? []);
  const shown = showsAll || members.length <= MAX_MEMBERS + 1 ? members : members.slice(0, MAX_MEMBERS);
  const byMember = indexBy(occurrences, ({ member }) => member);
  const rows = shown.map((member) => rowOf(member, byMember.get(member.key) ?? [], cause, showsAll));
  // The commands for one member show the way for the others.
  const own = occurrences.filter(({ member }) => showsAll || member === shown[0]?.key);
  const commands = new Map(
    [...cause.remedies, ...own.flatMap(({ remedies }) => remedies)].map((it) => [it.command, it]),
  );
  const facts = [tally(members), since && `for ${lasted(since)}`].filter(Boolean).join(', ');
  const heading = `${nameOf(subject)}: `;
  const said = message.startsWith(heading) ? message.slice(heading.length) : message;
  const colour = cause.needsAttention ? paint.red : paint.yellow;
  const details = [
    ...table(rows),
    ...(shown.length < members.length
      ? [paint.dim(`and ${members.length - shown.length} more (--all lists them, with their commands)`)]
      : []),
    ...commandLines([...commands.values()]),
  ];
  return [
    `${colour(paint.bold(state))} ${paint.bold(nameOf(subject))}: ${printable(clipped(said))}${facts && paint.dim(` [${facts}]`)}`,
    ...details.map((line) => `    ${line}`),
    '',
  ];
}

function summaryOf({ members, counts, causes }: StatusDocument, where: string): string {
  if (members.length === 0) return `There is no claim, composite or managed resource ${printable(where)}.`;
  const states = FLEET_STATES.flatMap((it) =>
    counts[it] > 0 ? `${counts[it]} ${it === 'Grace' ? 'in grace' : it.toLowerCase()}` : [],
  );
  const urgent = causes.filter(({ needsAttention }) => needsAttention).length;
  const verdict =
    urgent > 0
      ? paint.red(`${counted(urgent, 'cause')} ${urgent === 1 ? 'needs' : 'need'} attention.`)
      : paint.green('Nothing needs attention.');
  return `${tally(members)} ${printable(where)}: ${states.join(', ')}. ${verdict}`;
}

/** `where` completes "There is no claim …". */
export function showStatus(status: StatusDocument, where: string, showsAll = false): string[] {
  const byKey = new Map(status.members.map((member) => [member.key, member]));
  const causes = showsAll ? status.causes : status.causes.slice(0, MAX_CAUSES);
  const rest = status.causes.length - causes.length;
  return [
    ...causes.flatMap((cause) => linesOf(cause, byKey, showsAll)),
    ...(rest > 0 ? [paint.dim(`and ${counted(rest, 'more cause')} (--all lists them)`), ''] : []),
    summaryOf(status, where),
    ...status.notes.map((note) => paint.yellow(printable(note))),
  ];
}
