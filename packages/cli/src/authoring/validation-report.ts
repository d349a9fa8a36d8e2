import { isError } from '@leafward/authoring/validate/finding';
import type { ValidationReport } from '@leafward/authoring/validate/validate';
import { printableLines } from '@leafward/model';

export const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** Says whether the files pass. */
export function printReport(
  { findings, notes, checked, passedOver }: ValidationReport,
  strict: boolean,
): boolean {
  // In the form `file:line: severity: …`, which editors and CI systems link to the line.
  for (const { severity, text } of findings)
    console.log(printableLines(text).replace(': ', `: ${severity}: `));
  for (const note of notes) console.log(`note: ${printableLines(note)}`);
  const errors = findings.filter(isError).length;
  const others = passedOver > 0 ? ` (and ${passedOver} of other kinds, not checked)` : '';
  const tally = `${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}`;
  console.log(`${count(checked, 'object')} checked${others}: ${tally}`);
  // Finding nothing to check means a wrong path, which must not look like success.
  if (checked + errors === 0) console.error('leafward: found nothing to check; are the paths right?');
  return checked > 0 && (strict ? findings.length : errors) === 0;
}
