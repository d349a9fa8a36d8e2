import { fork } from 'node:child_process';
import { once } from 'node:events';
import { uncheckedNote } from '@leafward/authoring/schemas/catalog';
import { writeJunit } from '@leafward/authoring/testing/junit';
import { runTests, type TestOptions, type TestResult } from '@leafward/authoring/testing/run-tests';
import colors from 'picocolors';
import { count } from './validation-report.ts';

/** A rendered value could hold a terminal's control codes. */
const printable = (text: string) => text.replace(/[^\P{Cc}\n]/gu, '\ufffd');

const coloured = (line: string) =>
  line.startsWith('-') ? colors.red(line) : line.startsWith('+') ? colors.green(line) : line;

function linesOf({ file, name, problems, warnings = [], updatedSnapshot }: TestResult): string[] {
  const verdict = problems.length > 0 ? colors.red('FAIL') : colors.green('ok  ');
  const details = [
    ...problems.flatMap(({ text, diff }) => [
      printable(text),
      ...(diff
        ? [colors.dim('  (- expected, + rendered)'), ...diff.map((line) => `  ${coloured(printable(line))}`)]
        : []),
    ]),
    ...warnings.map((text) => colors.yellow(`warning: ${printable(text)}`)),
    ...(updatedSnapshot ? [`wrote ${updatedSnapshot}`] : []),
  ];
  return [
    `${verdict} ${printable(name)} ${colors.dim(`(${file})`)}`,
    ...details.map((line) => `     ${line}`),
  ];
}

/** Says whether all tests pass. */
export async function printTests(
  paths: readonly string[],
  options: TestOptions & Readonly<{ junit?: string }>,
): Promise<boolean> {
  const results: TestResult[] = [];
  for await (const result of runTests(paths, options)) {
    results.push(result);
    console.log(linesOf(result).join('\n'));
  }
  const failed = results.filter(({ problems }) => problems.length > 0).length;
  for (const note of uncheckedNote(results.flatMap(({ unchecked = [] }) => unchecked)))
    console.log(`note: ${note}`);
  console.log(`${count(results.length, 'test')}: ${results.length - failed} passed, ${failed} failed`);
  if (options.junit) writeJunit(options.junit, results);
  return failed === 0;
}

/** Each run is a process of its own, because Node.js cannot load a function's module a second time. */
export async function printTestsOnChange(paths: readonly string[]): Promise<never> {
  const { watchTests } = await import('@leafward/authoring/testing/watch');
  const [, program = '', ...args] = process.argv;
  return watchTests(paths, async () => {
    console.clear();
    await once(
      fork(
        program,
        args.filter((arg) => arg !== '--watch'),
      ),
      'exit',
    );
    console.log(colors.dim('Waiting for changes. Ctrl-C ends.'));
  });
}
