import { printable } from '@leafward/model';
import type picocolors from 'picocolors';
import type { ChangePlan, Outcome } from '../document.ts';
import { type Line, padded, remarksOf, sectionsOf, summaryOf } from './sections.ts';

type Colors = ReturnType<typeof picocolors.createColors>;

const COLOURS = {
  destroyed: 'red',
  archived: 'yellow',
  refused: 'red',
  withheld: 'magenta',
  retained: 'green',
  released: 'cyan',
  removed: 'red',
  changed: 'yellow',
  created: 'green',
} as const satisfies Record<Outcome, keyof Colors>;

const SIGN_COLOURS = { '+': 'green', '-': 'red', '~': 'yellow', '!': 'red', ' ': 'dim' } as const;
const REMARK_COLOURS = { note: 'cyan', warning: 'yellow', incomplete: 'red' } as const;

function showLine({ sign, outcome, text }: Line, paint: Colors): string {
  if (outcome) return `  ${paint[COLOURS[outcome]](`${sign} ${padded(outcome)}`)}  ${paint.bold(text)}`;
  return `      ${paint[SIGN_COLOURS[sign]](sign === ' ' && text.startsWith('#') ? text : `${sign} ${text}`)}`;
}

/** The plan for a terminal. */
export function toText(plan: ChangePlan, paint: Colors): string[] {
  const remarks = remarksOf(plan).map(
    ({ label, text }) => `${paint[REMARK_COLOURS[label]](`${label}:`)} ${text}`,
  );
  return [
    ...sectionsOf(plan).flatMap(({ title, subjects, lines }) => [
      `${paint.bold(`${title}:`)}${subjects ? ` ${subjects}` : ''}`,
      ...lines.map((line) => showLine(line, paint)),
      '',
    ]),
    ...(remarks.length > 0 ? [...remarks, ''] : []),
    summaryOf(plan, (text, outcome) => paint[COLOURS[outcome]](text)),
    printable(`Context: ${plan.context} (${plan.server})`),
  ];
}
