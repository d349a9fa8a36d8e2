import { branches, lasted, nameOf, paint, printable } from '@leafward/inspect/show/text';
import type { Spell } from '@leafward/inspect/spell';
import { type Finding, needsPerson, rootCausesOf } from '@leafward/teardown';

const MAX_SHOWN = 10;

const subjectOf = ({ object, resource }: Finding) =>
  resource ? `${paint.bold(printable(resource))} (${nameOf(object)})` : paint.bold(nameOf(object));

function lineOf(finding: Finding): string {
  const { message, since, causes } = finding;
  const colour = causes.length === 0 && needsPerson(finding) ? paint.red : String;
  return `${subjectOf(finding)}: ${colour(printable(message))}${since ? paint.dim(` [${lasted(since)}]`) : ''}`;
}

const remedyLines = ({ remedies }: Finding, spell: Spell) =>
  remedies.flatMap((remedy) => [
    paint.dim(`    # ${printable(remedy.purpose)}`),
    `    ${paint.cyan(printable(spell(remedy)))}`,
  ]);

/** The first few, those that need a person before the others, and a line that stands for the rest. */
function some(findings: readonly Finding[]): (Finding | string)[] {
  const rank = (finding: Finding) => Number(!rootCausesOf(finding).some(needsPerson));
  const ranked = findings.toSorted((a, b) => rank(a) - rank(b));
  const rest = ranked.length - MAX_SHOWN;
  return rest > 1 ? [...ranked.slice(0, MAX_SHOWN), paint.dim(`and ${rest} more (see -o json)`)] : ranked;
}

/** Root causes, each with the commands that end it. */
export const showCauses = (causes: readonly Finding[], spell: Spell): string[] =>
  some(causes).flatMap((cause) =>
    typeof cause === 'string' ? `  ${cause}` : [`  ${lineOf(cause)}`, ...remedyLines(cause, spell)],
  );

export function showWhy(root: Finding, spell: Spell): string[] {
  const rows = branches<Finding | string>(root, (node) =>
    typeof node === 'string' ? [] : some(node.causes),
  );
  const tree = rows.map(
    ([lines, node]) => paint.dim(lines) + (typeof node === 'string' ? node : lineOf(node)),
  );
  const remedies = rows.flatMap(([, node]) =>
    typeof node === 'string' || node.remedies.length === 0
      ? []
      : ['', `  ${subjectOf(node)}`, ...remedyLines(node, spell)],
  );
  const isWaiting = rows.some(
    ([, node]) => typeof node !== 'string' && node.remedies.length > 0 && !node.advisory,
  );
  const heading = isWaiting ? 'To end the wait:' : 'What you can do:';
  return remedies.length > 0 ? [...tree, '', heading, ...remedies.slice(1)] : tree;
}
