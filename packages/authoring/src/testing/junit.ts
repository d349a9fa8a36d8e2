import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { indexBy } from '@leafward/teardown';
import { withFile } from '../files/read-text.ts';
import type { TestResult } from './run-tests.ts';

/** XML has no way to write most control characters. */
const escaped = (text: string) =>
  text
    .replace(/[^\t\n\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[<>&"]/g, (it) => `&#${it.charCodeAt(0)};`);

function totals(results: readonly TestResult[]): string {
  const failures = results.filter(({ problems }) => problems.length > 0).length;
  const seconds = results.reduce((sum, it) => sum + it.seconds, 0);
  return `tests="${results.length}" failures="${failures}" errors="0" time="${seconds.toFixed(3)}"`;
}

function testCase({ file, name, seconds, problems }: TestResult): string[] {
  const tag = `    <testcase name="${escaped(name)}" classname="${escaped(file)}" file="${escaped(file)}" time="${seconds.toFixed(3)}"`;
  const [first] = problems;
  if (!first) return [`${tag}/>`];
  const details = problems.flatMap(({ text, diff = [] }) => [text, ...diff]).join('\n');
  return [
    `${tag}>`,
    `      <failure message="${escaped(first.text)}">${escaped(details)}</failure>`,
    '    </testcase>',
  ];
}

/** One suite for each file. */
export function writeJunit(file: string, results: readonly TestResult[]): void {
  const suites = [...indexBy(results, (it) => it.file)].flatMap(([name, suite]) => [
    `  <testsuite name="${escaped(name)}" ${totals(suite)}>`,
    ...suite.flatMap(testCase),
    '  </testsuite>',
  ]);
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="leafward test" ${totals(results)}>`,
    ...suites,
    '</testsuites>',
    '',
  ];
  withFile(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, lines.join('\n'));
  });
}
