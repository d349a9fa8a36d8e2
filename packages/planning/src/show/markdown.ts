import { printable } from '@leafward/model';
import type { ChangePlan } from '../document.ts';
import { type Line, padded, remarksOf, type Section, sectionsOf, summaryOf } from './sections.ts';

// Users' text goes only into code spans and fenced blocks, where no link, mention, image or HTML has an effect.

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 60_000;
const MAX_LINE_LENGTH = 1_000;
const MAX_REMARKS = 15;

const shortened = (text: string): string =>
  text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;

/** More backticks than the text has in a row. */
const ticksFor = (text: string, least: number): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

function code(raw: string): string {
  const text = shortened(raw);
  const ticks = ticksFor(text, 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `${ticks}${text}${ticks}`;
}

/** The sign comes first, which is what colours the line, and no line can then close the block. */
function diffLine({ sign, outcome, text }: Line): string {
  const first = sign === '~' ? '!' : sign;
  return shortened(outcome ? `${first} ${padded(outcome)}  ${text}` : `${first}     ${text}`);
}

/** As many lines of the section as there is room for. */
function block({ title, subjects, lines }: Section, room: number): Readonly<{ text: string; left: number }> {
  const heading = `**${title}**${subjects ? `: ${code(subjects)}` : ''}`;
  let used = heading.length + 20;
  const fitting = lines.map(diffLine).filter((line) => {
    used += line.length + 1;
    return used <= room;
  });
  const text = fitting.length > 0 ? [heading, '', '```diff', ...fitting, '```', '', ''].join('\n') : '';
  return { text, left: lines.length - fitting.length };
}

/** The plan as a comment on a pull request. What does not fit is the least grave, and is counted. */
export function toMarkdown(plan: ChangePlan): string {
  const remarks = remarksOf(plan).reverse();
  let text = [
    `### ${summaryOf(plan)}`,
    '',
    `Context: ${code(printable(plan.context))}`,
    '',
    ...remarks.slice(0, MAX_REMARKS).map(({ label, text }) => `- **${label}:** ${code(text)}`),
    ...(remarks.length > 0 ? [''] : []),
    '',
  ].join('\n');
  let left = Math.max(remarks.length - MAX_REMARKS, 0);
  let isFull = false;
  for (const section of sectionsOf(plan)) {
    const next = block(section, isFull ? 0 : MAX_LENGTH - text.length);
    text += next.text;
    left += next.left;
    isFull ||= next.left > 0;
  }
  return left > 0
    ? `${text}${left} more lines do not fit in a comment. Run the plan with \`-o text\` to see them.`
    : text.trimEnd();
}
