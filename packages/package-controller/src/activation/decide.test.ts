import { expect, test } from 'vitest';
import { matchesGlob } from './decide.ts';

test.each([
  ['*', true],
  ['buckets.s3.example.org', true],
  ['*.s3.example.org', true],
  ['b?ckets.*.org', true],
  ['[a-c]uckets.s[0-9].*', true],
  ['[^a-c]uckets.*', false],
  ['buckets', false],
  ['*.s3', false],
  ['buckets\\.s3*', true],
  ['[buckets*', false],
  ['', false],
  [`${'*s'.repeat(200)}x`, false],
])('pattern %#', (pattern, matches) => {
  expect(matchesGlob(pattern, 'buckets.s3.example.org')).toBe(matches);
});
