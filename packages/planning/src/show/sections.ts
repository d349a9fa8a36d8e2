import { counted, describeRef, listSome, type ObjectRef, printable, sameJson } from '@leafward/model';
import { indexBy } from '@leafward/teardown';
import { structuredPatch } from 'diff';
import {
  type Change,
  type ChangePlan,
  type FieldDiff,
  type Group,
  OUTCOMES,
  type Outcome,
  type Skipped,
  worstFirst,
  worstRankOf,
} from '../document.ts';

// The layout that the terminal and Markdown share. Every text in it is one line, and safe to print.

export type Line = Readonly<{
  sign: '+' | '-' | '~' | '!' | ' ';
  /** Set on the line that names an object. */
  outcome?: Outcome;
  text: string;
}>;

export type Section = Readonly<{ title: string; subjects?: string; lines: readonly Line[] }>;

const LATER = '(known only later)';
const SENSITIVE = '(sensitive)';
const FIELD_SIGNS = { add: '+', change: '~', remove: '-' } as const;
const SIGNS: Partial<Record<Outcome, Line['sign']>> = {
  created: '+',
  changed: '~',
  refused: '!',
  withheld: '!',
};

const isLong = (value: unknown): value is string => typeof value === 'string' && value.trim().includes('\n');

/** An inline template, say, is compared line by line. */
function textLines(before: string, after: string): Line[] {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: 2 });
  return hunks.flatMap(({ lines }, i): Line[] => [
    ...(i > 0 ? [{ sign: ' ', text: '    …' } as const] : []),
    ...lines.flatMap((line): Line[] => {
      const sign = line[0];
      const text = `    ${line.slice(1).replaceAll('\t', '  ')}`;
      return sign === '+' || sign === '-' || sign === ' ' ? [{ sign, text }] : [];
    }),
  ]);
}

function fieldLines({ field, action, before, after, later, sensitive }: FieldDiff): Line[] {
  const sign = FIELD_SIGNS[action];
  if (sensitive) return [{ sign, text: `${field}: ${SENSITIVE}` }];
  if (!later && before === undefined && after === undefined) return [{ sign, text: field }];
  if (!later && (isLong(before) || isLong(after))) {
    const [old = '', now = ''] = [before, after].map((it) =>
      typeof it === 'string' ? it : JSON.stringify(it),
    );
    return [{ sign, text: `${field}: |` }, ...textLines(old, now)];
  }
  const sides = [
    action !== 'add' && JSON.stringify(before),
    action !== 'remove' && (later ? LATER : JSON.stringify(after)),
  ];
  return [{ sign, text: `${field}: ${sides.filter(Boolean).join(' → ')}` }];
}

const nameOf = (object: ObjectRef): string =>
  describeRef({ ...object, name: object.name || '(name known only later)' });

function changeLines(change: Change, previous: Change | undefined): Line[] {
  const { outcome, object, resource, fields = [], later, note } = change;
  const label = `${resource ? `${resource}: ` : ''}${nameOf(object)}`;
  // A composite takes its claim's fields.
  const isEcho = !resource && !previous?.resource && fields.length > 1 && sameJson(fields, previous?.fields);
  const remarks = [
    note,
    later && 'once what it waits for has reported',
    isEcho && 'the same fields as above',
  ];
  return [
    { sign: SIGNS[outcome] ?? '-', outcome, text: label },
    ...remarks.flatMap((text): Line[] => (text ? [{ sign: ' ', text: `# ${text}` }] : [])),
    ...(isEcho ? [] : fields.flatMap(fieldLines)),
  ];
}

const linesOf = (changes: readonly Change[]): Line[] =>
  worstFirst(changes)
    .flatMap((change, i, all) => changeLines(change, all[i - 1]))
    .map((line) => ({ ...line, text: printable(line.text) }));

function sectionOf({ count, composites }: Group): Section {
  const [first] = composites;
  const under = first?.engine === 'Crossplane' ? ', under Crossplane' : '';
  return {
    title: count === 1 ? `1 composite${under}` : `${count} composites alike${under}, shown by the first`,
    subjects: printable(listSome(composites.map(({ object }) => nameOf(object)))),
    lines: linesOf(first?.changes ?? []),
  };
}

/** What is destroyed comes first. */
export function sectionsOf({ objects, groups }: ChangePlan): Section[] {
  const ranked = [
    { changes: objects, section: { title: 'In the files', lines: linesOf(objects) } },
    ...groups.map((group) => ({ changes: group.composites[0]?.changes ?? [], section: sectionOf(group) })),
  ];
  // Among mere changes, the cause is read before its effects.
  const rankOf = (changes: readonly Change[]) => Math.min(worstRankOf(changes), OUTCOMES.indexOf('changed'));
  return ranked
    .filter(({ changes }) => changes.length > 0)
    .sort((a, b) => rankOf(a.changes) - rankOf(b.changes))
    .map(({ section }) => section);
}

const WHY_SKIPPED: Readonly<Record<Skipped['reason'], string>> = {
  Pinned: 'pinned to another revision',
  Paused: 'paused',
  Deleting: 'being deleted',
};

export type Remark = Readonly<{ label: 'incomplete' | 'warning' | 'note'; text: string }>;

export function remarksOf({ skipped, warnings, incomplete }: ChangePlan): Remark[] {
  const left = [...indexBy(skipped, ({ reason }) => WHY_SKIPPED[reason])].map(
    ([why, some]) =>
      `the change leaves out ${counted(some.length, 'composite')}, ${why}: ${listSome(some.map(({ object }) => nameOf(object)))}`,
  );
  const labelled = (label: Remark['label'], texts: readonly string[]) =>
    texts.map((text) => ({ label, text: printable(text) }));
  return [...labelled('note', left), ...labelled('warning', warnings), ...labelled('incomplete', incomplete)];
}

/** `Plan: 2 destroyed, 3 changed.` */
export function summaryOf(
  { summary, incomplete }: ChangePlan,
  mark = (text: string, _outcome: Outcome) => text,
): string {
  const counts = OUTCOMES.flatMap((it) => (summary[it] ? mark(`${summary[it]} ${it}`, it) : [])).join(', ');
  if (incomplete.length > 0) return `The plan is incomplete. As far as it goes: ${counts || 'no changes'}.`;
  return counts ? `Plan: ${counts}.` : 'No changes.';
}

const OUTCOME_WIDTH = Math.max(...OUTCOMES.map(({ length }) => length));

export const padded = (outcome: Outcome): string => outcome.padEnd(OUTCOME_WIDTH);
