import type { RecordCause, RecordedResource } from '@leafward/model/api';
import { type Cell, lasted, nameOf, paint, printable, table } from '../show/text.ts';
import type { HistoryDocument, HistoryRecord } from './document.ts';

const COLOURS: Readonly<Record<RecordedResource['fate'], (text: string) => string>> = {
  destroyed: paint.red,
  archived: paint.yellow,
  retained: paint.green,
  released: paint.green,
  removed: paint.dim,
};

/** A field manager's name is whatever the client calls itself, so it is never given as a person. */
const describeCause = ({ message, user, client }: RecordCause): string =>
  [message, user && `by ${user}`, client && `through ${client}`].filter(Boolean).join(', ');

function linesOf(record: HistoryRecord): string[] {
  const { time, action, subject, claim, cause, resources, remaining } = record;
  const waiting = new Set(remaining);
  const rows = resources.map((it): Cell[] => [
    waiting.has(it.uid) ? `to be ${it.fate}` : [it.fate, COLOURS[it.fate]],
    it.resource ?? '',
    nameOf(it),
    it.externalName ? `external name ${it.externalName}` : '',
    [it.cause ? `because ${describeCause(it.cause)}` : '', paint.dim],
  ]);
  const title = paint.bold(`${action} of ${nameOf(claim ?? subject)}`);
  return [
    `${printable(time)} ${paint.dim(`(${lasted(time)} ago)`)}  ${title}${record.unfinished ? ', not finished' : ''}`,
    `    because ${printable(describeCause(cause))}`,
    ...table(rows).map((line) => `    ${line}`),
  ];
}

/** Oldest first, so that a terminal is left showing the latest. `where` completes "Nothing is on record …". */
export function showHistory({ records, notes }: HistoryDocument, where: string): string[] {
  const blocks = records.toReversed().flatMap((record, i) => [...(i > 0 ? [''] : []), ...linesOf(record)]);
  const body = records.length > 0 ? blocks : [`Nothing is on record ${printable(where)}.`];
  return [...body, ...notes.map((note) => paint.yellow(printable(note)))];
}
